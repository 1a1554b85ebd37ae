summary: XML from a request is parsed with external entities enabled.
persona: security
category: security
severity: MAJOR
confidence: 0.88
cwe: CWE-611
explanation: >
  An entity in the document can reference a local file or an internal URL, and the parser includes its content in the
  result. Java's parsers do this unless the function disables it; those of the other languages only when the function
  enables it.
fix: Reject document type declarations, or keep external entities disabled.
flow:
  message: "{source} is parsed by {sink} with external entities enabled."
  from: [input]
  sinks:
    - languages: [java]
      calls: >
        DocumentBuilder|newDocumentBuilder|SAXParser|newSAXParser|XMLReader|Digester.parse SAXReader.read SAXBuilder.build
        createXMLStreamReader createXMLEventReader
      in-function: Factory\s*\.\s*(new|create)|new\s+(SAX|Digester)
      not-in-function: doctype|external|SUPPORT_DTD|secure|harden|EntityResolver|setFeature
    - languages: [python]
      calls: parse parseString fromstring XML feed
      in-function: feature_external_ges\s*,\s*(True|1)|resolve_entities\s*=\s*True
    - languages: [javascript]
      calls: parseXml parseXmlString
      with: noent=true
    - languages: [ruby]
      calls: Nokogiri.XML Nokogiri.XML.**.parse
      in-function: \bnoent\b
examples:
  fires:
    - head:
        Orders.java: |
          class Orders {
            Document read(HttpServletRequest request) throws Exception {
              return DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(request.getInputStream());
            }
          }
        orders.py: |
          def read():
              return etree.fromstring(request.data, etree.XMLParser(resolve_entities=True))
      lines: [3, 2]
  silent:
    - head:
        Orders.java: |
          class Orders {
            Document read(HttpServletRequest request) throws Exception {
              DocumentBuilderFactory factory = DocumentBuilderFactory.newInstance();
              factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
              return factory.newDocumentBuilder().parse(request.getInputStream());
            }
          }
