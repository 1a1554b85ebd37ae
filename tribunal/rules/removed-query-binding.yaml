summary: A query mapper inserts a value as text that it bound as a parameter before.
persona: security
category: security
severity: MAJOR
confidence: 0.88
may-be-intended: true
cwe: CWE-89
explanation: >
  In a MyBatis mapper, `#{name}` binds a value and `${name}` pastes it into the statement. If a user can influence the
  value, they can alter the query. The value's origin is not known, so a human decides.
fix: Keep `#{}`. If the value is a column or a direction, choose it from an allowlist.
analysis: template-escapes
product-only: true
paths: ["*.xml"]
examples:
  fires:
    - base:
        UserMapper.xml: |
          <mapper namespace="shop.UserMapper">
            <select id="find">SELECT * FROM users WHERE name LIKE #{name}</select>
          </mapper>
      head:
        UserMapper.xml: |
          <mapper namespace="shop.UserMapper">
            <select id="find">SELECT * FROM users WHERE name LIKE '%${name}%'</select>
          </mapper>
      lines: [2]
  silent:
    - note: A build file has properties, not queries.
      base:
        pom.xml: |
          <project><version>#{revision}</version></project>
      head:
        pom.xml: |
          <project><version>${revision}</version></project>
