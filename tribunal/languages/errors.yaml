# Writes, and the ways to lose their errors. `src/engines/checks/lost_errors.rs` explains each key.
writes: >
  save* asave commit* persist* insert* upsert* bulk_create bulk_update executemany executeUpdate execute Exec ExecContext
  ExecuteNonQuery* writefile* write_text write_bytes appendfile* file_put_contents Files|File.write* fs.write
  *repo|*repository|*store|*dao|*db|prisma|objects|*manager|*collection|*service.**.create*|update*|delete*|remove*|put*
  create! update! destroy destroy! update_all delete_all send_mail sendmail* sendemail* deliver_now publish charge* refund*
  requests|httpx|axios|*client.post|put|patch|delete
except: cache *cache localStorage sessionStorage log logger metrics telemetry analytics clipboard canvas ctx context builder
catch-all: >
  ^(except(\s+(Base)?Exception(\s+as\s+\w+)?)?\s*:|rescue(\s+(StandardError|Exception))?(\s*=>\s*\w+)?[ \t]*(\n|;|$)|catch\s*(\(\s*(final\s+)?(\\?(System\.)?(Runtime)?(Exception|Throwable)\b\s*)?\$?(?-i:[a-z_]\w*)?\s*(:\s*(Exception|Throwable|any|unknown))?\s*\)\s*)?\{)
rethrow: \b(raise|throw)\b
success: >
  \breturn\s+true\b|\b(ok|success)["']?\s*(:|=>|=)\s*true|["'](ok|success)["']\s*[,})\]]|\bstatus\w*\s*[(=:]\s*20\d|\b(ResponseEntity\.|Results\.|return\s+)ok\(|\bhead\s+:ok
failure: \b(false|[45]\d\d|fail\w*\s*[(=]|err(or)?s?\s*[=:]|retry|rollback)|["']error["']
drops:
  - languages: [go]
    calls: >
      Exec ExecContext NamedExec Commit WriteFile os.Rename|Mkdir|MkdirAll
      *repo|*repository|*store|*storage|*dao|*db|tx.**.save*|create*|update*|delete*|remove*|insert*|put*
    before: '^\s*(([\w.]+, )?_ :?= )?$'
    after: &end '^\s*;?\s*((//|#).*)?$'
  - languages: [rust]
    calls: &rust execute commit save* insert_one fs.write|rename|create_dir_all write_all sync_all
    before: '\blet _ = $'
    after: '^(\.await)?;'
  - {languages: [rust], calls: *rust, before: '^\s*$', after: '^(\.await)?\.ok\(\);'}
  - languages: [javascript]
    calls: &javascript >
      prisma|knex|*repository|*repo|*model|db.**.create*|update*|delete*|upsert|insert*|save|destroy promises.writeFile
      save sendMail
    before: '^\s*$'
    after: *end
    promise: true
  - {languages: [javascript], calls: *javascript, before: '^\s*(await )?$', after: '^\.catch\(\(\w*\) => (\{\s*\}|null|undefined)\)'}
  - {languages: [python], calls: asave adelete acreate aupdate abulk_create, before: '^\s*$', after: *end, promise: true}
  - languages: [csharp]
    calls: SaveChangesAsync CommitAsync ExecuteAsync ExecuteUpdateAsync ExecuteDeleteAsync WriteAllTextAsync
    before: '^\s*$'
    after: *end
    promise: true
  - {languages: [javascript, python, csharp], before: '^\s*$', after: *end, promise: true}
