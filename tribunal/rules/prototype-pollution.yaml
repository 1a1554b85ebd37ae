summary: A deep merge or a path setter uses untrusted keys.
persona: security
category: security
severity: MAJOR
confidence: 0.6
cwe: CWE-1321
explanation: >
  Code that traverses an object with caller-controlled keys can reach `Object.prototype` through `__proto__`, and a
  property that is set there appears on every object. A file that mentions `__proto__` is assumed to guard against it.
fix: Skip the keys `__proto__`, `constructor` and `prototype`, or use a `Map`.
languages: [javascript]
flow:
  message: "{source} controls the key in {sink}, and `__proto__` is not rejected, which allows prototype pollution."
  from: [input, parameter]
  sinks:
    - sets: "[]"
      argument: key
      inside: [descent]
      not-in-file: __proto__
      not-in-function: Object\.create\(null\)
examples:
  fires:
    - head:
        objects.js: |
          export function merge(target, source) {
            for (const key of Object.keys(source)) {
              target[key] = isObject(source[key]) ? merge(target[key], source[key]) : source[key];
            }
            return target;
          }

          export function set(object, path, value) {
            const keys = path.split(".");
            const last = keys.pop();
            for (const key of keys) object = object[key];
            object[last] = value;
          }
      lines: [3, 12]
  silent:
    - head:
        objects.js: |
          export function copy(source) {
            const result = {};
            for (const key in source) result[key] = isObject(source[key]) ? copy(source[key]) : source[key];
            return result;
          }
