summary: Untrusted data is deserialized with a format that can execute code.
persona: security
category: security
severity: CRITICAL
confidence: 0.92
cwe: CWE-502
explanation: >
  Pickle, Java serialization, Marshal and full YAML loaders instantiate any class that the data specifies, which allows
  code execution. Request input blocks. Loaders that are safe in their recent versions are a note.
fix: Use JSON, or a loader that constructs only plain data, such as `yaml.safe_load`.
flow:
  message: "{source} is deserialized by {sink}, which allows arbitrary code execution."
  from: [input]
  sinks:
    - languages: [python]
      calls: pickle|cPickle|_pickle|dill|marshal|cloudpickle|joblib.load|loads jsonpickle.decode read_pickle yaml.unsafe_load
    - languages: [python]
      calls: yaml.load|load_all
      without: &safe-loader SafeLoader|BaseLoader|FullLoader
    - languages: [python]
      calls: yaml.load|load_all|unsafe_load
      from: [parameter]
      without: *safe-loader
      not-in-file: ruamel
      doubtful: true
    - languages: [java]
      calls: ObjectInputStream XMLDecoder SerializationUtils.deserialize
      not-in-function: setObjectInputFilter
    - languages: [java]
      calls: XStream.fromXML Yaml.load|loadAll
      not-in-function: SafeConstructor|allowTypes|addPermission
      elevates: true
    - languages: [ruby]
      calls: Marshal.load|restore YAML|Psych.unsafe_load
    - languages: [ruby]
      calls: YAML|Psych|Oj.load
      elevates: true
    - languages: [javascript]
      calls: node-serialize|serialize.unserialize funcster.deepDeserialize serialize-to-js.deserialize
  guards:
    - calls: compare_digest verify*
examples:
  fires:
    - head:
        cart.py: |
          def cart():
              return pickle.loads(base64.b64decode(request.cookies["cart"]))
        cart.rb: |
          get("/cart") { Marshal.load(Base64.decode64(params[:cart])) }
        cart.js: |
          const serialize = require("node-serialize");
          app.get("/cart", (req, res) => res.json(serialize.unserialize(req.cookies.cart)));
        Cart.java: |
          class Cart {
            Object read(HttpServletRequest request) throws Exception {
              return new ObjectInputStream(request.getInputStream()).readObject();
            }
          }
      lines: [3, 2, 2, 1]
  silent:
    - head:
        cart.py: |
          def cart():
              yaml.load(request.data, Loader=yaml.SafeLoader)
              return pickle.loads(cache.get(request.cookies["cart"]))
