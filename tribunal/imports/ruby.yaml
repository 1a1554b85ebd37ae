# What the import check knows about gems. `src/analysis/index/imports/packages.rs` explains each key.
standard: >
  English abbrev base64 benchmark bigdecimal bundler cgi continuation coverage csv date debug delegate did_you_mean
  digest drb english enumerator erb error_highlight etc expect fcntl fiber fiddle fileutils find forwardable getoptlong
  io ipaddr irb java jruby json kconv logger matrix minitest mkmf monitor mutex_m net nkf objspace observer open-uri
  open3 openssl optionparser optparse ostruct pathname pp prettyprint prime prism pstore psych pty racc rake random
  rbconfig rbs rdoc readline reline resolv resolv-replace rexml rinda ripper rss ruby2_keywords rubygems securerandom
  set shellwords singleton socket stringio strscan syntax_suggest syslog tempfile test thread time timeout tmpdir
  tsort un unicode_normalize uri weakref webrick win32 win32ole yaml zlib
manifests: [Gemfile, gems.rb, "*.gemspec"]
supplements: [Gemfile.lock, gems.locked, "Gemfile.*", "*.gemfile", Appraisals]
providers:
  abstract_controller: actionpack rails railties
  action_cable: rails
  action_controller: actionpack rails railties
  action_dispatch: actionpack rails railties
  action_mailbox: rails
  action_mailer: rails
  action_text: rails
  action_view: actionpack rails railties
  active_job: rails
  active_model: activerecord rails
  active_record: rails
  active_storage: rails
  active_support: rails railties activerecord activemodel actionpack activejob
  arel: activerecord rails
  builder: rails
  cancan: cancancan
  concurrent: rails activesupport
  google: grpc
  i18n: rails activesupport
  loofah: rails
  mail: rails actionmailer
  marcel: rails
  nokogiri: rails capybara
  rack: rails railties sinatra grape roda hanami sidekiq
  rails: railties
  thor: rails railties
  tilt: sinatra
  tzinfo: rails activesupport
  zeitwerk: rails
  zip: rubyzip
