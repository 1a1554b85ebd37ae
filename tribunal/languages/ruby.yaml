# The standard library, Rails, Sinatra, Grape and Rack.
calls:
  input: >
    request.params|body|raw_post|query_string|headers|cookies|referer|referrer|path_info|query_parameters|GET|POST
    ^params ^cookies
  stop: ^raise ^fail ^halt ^abort ^exit ^error!
  compile: Regexp.new
  search: match? match
  replace: gsub delete tr
  replace-first: sub
  path: File.join root.join
  new-list: Array.new Set.new ^Array
  new-map: Hash.new
  merge: merge merge! reverse_merge
  get: fetch dig params.require|expect
  contains: include? key? member? has_key?
  in: in?
  equals: eql? casecmp?
  select: presence_in
  same: to_s dup freeze squish chomp presence to_sym to_a compact uniq flatten
  invoke: call
  iterate: each each_with_index map flat_map find_each each_with_object each_pair collect
  then: then yield_self
  filter: select filter
  all: all?
  any: any?
  unescape: Base64.decode64|urlsafe_decode64 CGI|URI|Utils.unescape
  pass: >
    downcase upcase JSON.parse File.expand_path|realpath URI URI.parse Pathname.new cleanpath sanitize_sql* Arel.sql
  convert: to_i to_f ^Integer ^Float parameterize
  clean: present? blank? nil? empty? where find_by find_by! id
  to-map: permit to_h to_unsafe_h symbolize_keys params.slice|except
  enqueue: perform_later perform_now perform_async
  route: ^get ^post ^put ^patch ^delete
  respond: ^head ^render ^redirect_to
  render: ^render ^erb ^haml ^partial ^render_to_string
names:
  queries: >
    all where not or order reorder limit offset joins left_joins distinct page per find find_by find_by! first first! last
    take create create! build find_or_create_by find_or_create_by! find_or_initialize_by to_a reload
  eager-loaders: includes preload eager_load
  relations: belongs_to has_one has_many has_and_belongs_to_many
  eager-markers: default_scope
  member-references: >
    before_* after_* around_* skip_* prepend_* validate validates* helper_method private protected public
    private_class_method module_function
  collection-members: >
    each select reject any? all? none? empty? blank? present? nil? include? sum min max exists? pluck ids new destroy
    update! to_json as_json
  library-members: >
    key? fetch strip to_a to_h to_i to_sym to_param to_partial_path cache_key valid? invalid? errors attributes destroy!
    save! create! reload touch persisted? new_record? destroyed? changed? readonly? where order all perform deliver
    params session request response headers body host current_user
  implicit-views: "*controller.*"
  filters: before_action
  handler-methods: "*controller.*"
  normalizers: expand_path realpath cleanpath
has-implicit-receiver: true
has-uniform-access: true
