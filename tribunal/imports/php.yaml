# What the import check knows about Composer packages. `src/analysis/index/imports/packages.rs` explains each key.
# `standard` has the namespaces of PHP and its extensions, of editor attributes, and of hosts that load plugins.
standard: >
  BcMath Brotli Composer DDTrace Decimal Dom Ds FFI FTP Filter Grpc IMAP JetBrains LDAP MongoDB OpenSwoole PSpell Pcntl
  Pdo PgSql Random RdKafka Relay Soap Swoole Uri Zstd ast http parallel Drupal Joomla Magento MediaWiki OC OCA OCP
manifests: [composer.json]
supplements: [composer.lock]
