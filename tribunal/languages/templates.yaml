# The syntaxes of pages, templates and components. `src/analysis/template/syntax.rs` explains each key.
escapers: >
  ^(h|e|j|u|js|html|xhtml|xml|url|urlquery|(\w*[^n])?escape\w*|\w*entities|htmlspecialchars|\w*saniti[sz]\w*|\w*purif\w*|bleach|xss|clean|strip_?tags|to_?json|json\w*|js_string|\w*encode\w*|stringify|serialize|esc_\w+)$
passing-filters: >
  safe safeseq raw no_esc noescape safeHTML safeJS default default_if_none d upper lower title capitalize capfirst trim
  strip replace cut join first last reverse sort string format printf print add slice truncate truncatechars
  truncatewords center indent wordwrap linebreaks linebreaksbr nl2br upper_case lower_case cap_first unescape
bindings:
  - '\bvar="(?<name>\w+)"[^>]*?\b(?:items|value)="(?<value>[^"]*)"'
  - '\b(?:items|value)="(?<value>[^"]*)"[^>]*?\bvar="(?<name>\w+)"'
  - '\bitem="(?<name>\w+)"[^>]*?\bcollection="(?<value>[^"]*)"'
  - '\bcollection="(?<value>[^"]*)"[^>]*?\bitem="(?<name>\w+)"'
  - '\bname="(?<name>\w+)"[^>]*?\bvalue="(?<value>[^"]*)"'
  - '(?s)\A\s*(?<name>[\w$, ()]+?)\s*(?:\sin\s|:=|=|:)(?<value>.*)'
  - '(?s)\A(?<value>.*?)\sas\s+\|?(?<name>[\w, ]*)'
syntaxes:
  - name: Vue
    extensions: vue
    language: typescript
    component: true
    escaping: always
    line-comment: //
    tags:
      - {open: '<template\s[^>]*lang=.(?:pug|jade)\b', close: </template>, kind: unsupported}
      - {open: '<script\s[^>]*lang=.coffee\b', close: </script, kind: unsupported}
      - &html-comment {open: '<!--', close: '-->', kind: ignore}
      - &style {open: '<style\b[^>]*[^/]>|<style>', close: </style, kind: ignore}
      - {open: '^<(?:i18n|docs)\b', close: "\n</", kind: ignore}
      - &json-script {open: '<script\s[^>]*json.[^>]*>', close: </script, kind: ignore}
      - &script {open: '<script(?:\s+[\w:-]+(?:=(?:"[^"]*"|''[^'']*''|[^\s>]+))?)*\s*>', close: </script, kind: code}
      - {open: '\s(?:v-html|(?:v-bind)?:(?:innerHTML|inner-html)[\w.]*)=["'']', close: quote, kind: output, escaping: never}
      - {open: '\sv-text=["'']', close: quote, kind: output}
      - {open: '\sv-for="[^"]*?\s(?:in|of)\s', close: '"', kind: evaluate}
      - {open: '\s(?:v-slot|#)[^\s=>]*=["'']', close: quote, kind: ignore}
      - {open: '\s(?:@|v-on:)[^\s=>]+=["'']', close: quote, kind: code, code: '(async ($event) => {$BODY})'}
      - {open: '\s(?::|v-)[^\s=>]+=["'']', close: quote, kind: evaluate}
      - {open: '\{\{', close: '}}', nested: true, kind: output}

  - name: Svelte
    extensions: svelte
    language: typescript
    component: true
    escaping: always
    line-comment: //
    tags:
      - *html-comment
      - *style
      - *json-script
      - *script
      - {open: '\{@html\s', close: '}', nested: true, kind: output, escaping: never}
      - {open: '\{#each\s', close: '}', nested: true, kind: each}
      - {open: '\{(?:#if|:else if|#key|@render|@attach)\s', close: '}', nested: true, kind: evaluate}
      - {open: '\{@?const\s|\{let\s', close: '}', nested: true, kind: code, code: '(() => {let $BODY})'}
      - {open: '\{/', close: '}', kind: ignore}
      - {open: '\{[#:@]', close: '}', nested: true, kind: ignore}
      - {open: '\{', close: '}', nested: true, kind: output}

  - name: ERB
    extensions: erb rhtml
    language: ruby
    rendered-by: [ruby]
    escaping: never
    escaped-paths: '(^|/)app/(views|components)/|\.html(\+\w+)?\.erb$'
    raw: &ruby-raw '^\s*raw\b|\.html_safe\b'
    line-comment: '#'
    block-start: &ruby-block '(\bdo|\{)\s*(\|[^|]*\|)?\s*$|^\s*(@?\w+ = )?(if|unless|case|while|until|for|begin)\b'
    tags:
      - {open: '<%%', kind: literal}
      - {open: '<%[-=]? ?#', close: '%>', kind: ignore}
      - {open: '<%==', close: '%>', kind: output, escaping: never}
      - {open: '<%=', close: '%>', kind: output}
      - {open: '<%-?', close: '%>', kind: code}

  - name: Haml
    extensions: haml
    language: ruby
    rendered-by: [ruby]
    escaping: usually
    escaped-paths: '(^|/)app/(views|components)/'
    raw: *ruby-raw
    line-comment: '#'
    block-start: *ruby-block
    block-end: end
    tags:
      - {open: '^[ \t]*-#', close: indent, kind: ignore}
      - {open: '^[ \t]*:ruby$', close: indent, kind: code}
      - {open: '^[ \t]*:javascript$', close: indent, kind: script}
      - {open: '^[ \t]*:(?:erb|coffee\w*)$', close: indent, kind: unsupported}
      - {open: '^[ \t]*:(?:css|s[ac]ss|markdown)$', close: indent, kind: ignore}
      - {open: '^[ \t]*-', close: "\n", nested: true, kind: code}
      - {open: '^[ \t]*(?:[%.#][\w:-]+)+\{', close: '}', nested: true, kind: evaluate, code: 'attributes($BODY)'}
      - {open: '(?:^[ \t]*(?:[%.#][\w:-]+)*(?:\([^)]*\))?|\})[<>]*&?==', kind: literal}
      - {open: '(?:^[ \t]*(?:[%.#][\w:-]+)*(?:\([^)]*\))?|\})[<>]*!=', close: "\n", nested: true, kind: output, escaping: never}
      - {open: '(?:^[ \t]*(?:[%.#][\w:-]+)*(?:\([^)]*\))?|\})[<>]*&=', close: "\n", nested: true, kind: output, escaping: always}
      - {open: '(?:^[ \t]*(?:[%.#][\w:-]+)*(?:\([^)]*\))?|\})[<>]*[=~]', close: "\n", nested: true, kind: output}
      - {open: '\\#\{', kind: literal}
      - {open: '#\{', close: '}', nested: true, kind: output}

  - name: Blade
    extensions: blade.php
    language: php
    rendered-by: [php]
    escaping: always
    prologue: '<?php '
    line-comment: //
    tags:
      - {open: '\{\{--', close: '--}}', kind: ignore}
      - {open: '@\{\{|@\{!!|@@\w+', kind: literal}
      - {open: '@verbatim\b', close: '@endverbatim', kind: literal}
      - {open: '\{!!', close: '!!}', kind: output, escaping: never}
      - {open: '\{\{\{', close: '}}}', kind: output}
      - {open: '\{\{', close: '}}', kind: output}
      - {open: '<\?=', close: '?>', kind: output, escaping: never}
      - {open: '<\?php', close: '?>', kind: code}
      - {open: '\B@php ?\(', close: ')', nested: true, kind: code}
      - {open: '\B@php\b', close: '@endphp', kind: code}
      - {open: '\B@for(?:each|else)\s*\(', close: ')', nested: true, kind: code, code: 'foreach ($BODY) {'}
      - {open: '@endfor(?:each|else)\b', kind: code, code: '}'}
      - {open: '\B@(?:include|includeIf|extends|component)\s*\(', close: ')', nested: true, kind: code, code: 'render_template($BODY)'}
      - {open: '\B@(?:json|js|lang|choice)\s*\(', close: ')', nested: true, kind: output, escaping: contextual}
      - {open: '\B@(?:if|elseif|unless|isset|empty|while|switch|case|can|cannot|canany|elsecan|section|include\w+|each|livewire|class|checked|selected|disabled|props|auth|guest|error|env) ?\(', close: ')', nested: true, kind: evaluate}
      - {open: '\B@(?:else|end\w+)\b', kind: ignore}

  - name: PHP
    extensions: ''
    marker: '(^|\?>)\s*(<[a-z!/]|[^<\s])'
    language: php
    escaping: never
    line-comment: //
    tags:
      - {open: '<\?(?:=|php\s+(?:echo|print|\w*_e)\b)', close: '?>', kind: output}
      - {open: '<\?(?:php)?', close: '?>', kind: ignore}

  - name: Razor
    extensions: cshtml razor
    language: csharp
    rendered-by: [csharp]
    escaping: always
    raw: '\bHtml\.Raw\b|\bMarkupString\b|\b(Mvc)?HtmlString\b'
    line-comment: //
    tags:
      - {open: '@@', kind: ignore}
      - {open: '@\*', close: '*@', kind: ignore}
      - {open: '\B@\{', kind: block, code: ''}
      - {open: '\B@(?:code|functions)\s*\{', kind: block, code: 'class Members {'}
      - {open: '\B@helper\s[^{]*\{', kind: block, code: 'void Helper() {'}
      - {open: '\B@(?:(?:if|for|foreach|while|switch|using|lock)\s*\(|try\s*\{)', kind: block}
      - {open: '^[ \t]*@using\s+[^(\s]', close: "\n", kind: ignore}
      - {open: '^[ \t]*@inject\s', close: "\n", kind: code}
      - {open: '^[ \t]*@(?:page|model|inherits|implements|namespace|layout|attribute|typeparam|rendermode|preservewhitespace|\w+TagHelper\w*)\b', close: "\n", kind: ignore}
      - {open: '\B@section\s|\B@(?:on|bind)[\w:-]*=|\B@(?:ref|key|attributes|rendermode|formname)=', kind: ignore}
      - {open: '@\(', close: ')', nested: true, kind: output}
      - {open: '\B@\b', close: chain, kind: output}

  - name: JSP
    extensions: jsp jspf tag
    language: java
    rendered-by: [java]
    escaping: never
    raw: 'escapeXml=.false'
    line-comment: //
    expressions:
      aliases: {param: request.getParameterMap(), paramValues: request.getParameterMap(), header: request.getHeaders(), cookie: request.getCookies()}
    tags:
      - {open: '<%--', close: '--%>', kind: ignore}
      - {open: '<%@\s*include\b', close: '%>', kind: include}
      - {open: '<%@', close: '%>', kind: ignore}
      - {open: '<%=', close: '%>', kind: output, native: true}
      - {open: '<%!', close: '%>', kind: code, code: 'class Members {$BODY}'}
      - {open: '<%', close: '%>', kind: code}
      - {open: '<jsp:include\s+page="', close: quote, kind: include}
      - {open: '<c:out\s', close: '>', nested: true, kind: output, escaping: always}
      - {open: '<c:forEach\s', close: '>', nested: true, kind: each}
      - {open: '<c:set\s', close: '>', nested: true, kind: bind, escaping: always}
      # A tag library receives the values of its attributes, and writes none of them as it is.
      - {open: '<\w+:\w+\s', close: '>', nested: true, kind: evaluate}
      - {open: '</\w+:\w+>|<\w+:\w+/?>', kind: ignore}
      - {open: '\\\$\{', kind: literal}
      - {open: '\$\{', close: '}', nested: true, kind: output}

  - name: MyBatis
    extensions: xml
    marker: '<mapper\s[^>]*namespace='
    rendered-by: [java]
    output: sql
    escaping: never
    expressions: {}
    tags:
      - *html-comment
      - {open: '<(?:select|insert|update|delete|sql)\s[^>]*?\bid="', close: '"', kind: code, code: 'function $BODY() {'}
      - {open: '</(?:select|insert|update|delete|sql)>', kind: code, code: '}'}
      - {open: '<include\s+refid="', close: '"', kind: evaluate, code: '$BODY()'}
      - {open: '<foreach\s', close: '>', kind: each}
      - {open: '<bind\s', close: '/>', kind: bind}
      - {open: '#\{', close: '}', kind: output, escaping: contextual}
      - {open: '\$\{', close: '}', kind: output}

  - name: Thymeleaf
    extensions: html htm xhtml
    marker: '\s(data-th-|th:)[a-z]+=|thymeleaf\.org'
    rendered-by: [java]
    escaping: contextual
    expressions:
      aliases: {param: request.params}
    tags:
      - {open: '<!--/\*[^/]', close: '*/-->', kind: ignore}
      - {open: '\s(?:data-th-|th:)utext=["'']', close: quote, kind: output, escaping: never}
      - {open: '\s(?:data-th-|th:)text=["'']', close: quote, kind: output}
      - {open: '\s(?:data-th-|th:)each=["'']', close: quote, kind: each}
      - {open: '\s(?:data-th-|th:)with=["'']', close: quote, kind: bind}
      - {open: '\s(?:(?:data-th-|th:)(?:replace|insert|include)|layout:decorate)="', close: quote, kind: include}
      - {open: '\s(?:data-th-|th:)[\w-]+=["'']', close: quote, kind: evaluate}
      - {open: '\[\(\s*[$*#@]', close: ')]', kind: output, escaping: never}
      - {open: '\[\[\s*[$*#@]', close: ']]', kind: output}
      - &php {open: '<\?(?:php|=)', close: '?>', kind: unsupported}

  - name: FreeMarker
    extensions: ftl ftlh ftlx
    rendered-by: [java]
    escaping: never
    escaped-paths: '\.ftl[hx]$'
    raw: '\?no_esc\b'
    expressions: &freemarker-expressions
      filter: '?'
      aliases: {RequestParameters: request.params}
    tags: &freemarker-tags
      - {open: '<#--', close: '-->', kind: ignore}
      - {open: '<#noparse>', close: '</#noparse>', kind: literal}
      - {open: '<#(?:ftl\s[^>]*output_format\s*=\s*|outputformat\s+).X?HTML.|<#escape\s[^>]*\?x?html|<#autoesc', close: '>', kind: ignore, opens: true, escaping: always}
      - {open: '<#no(?:escape|autoesc)|<#(?:escape|outputformat)\s', close: '>', kind: ignore, opens: true, escaping: never}
      - {open: '</#(?:escape|noescape|autoesc|noautoesc|outputformat)', close: '>', kind: leave}
      - {open: '<#list\s', close: '>', nested: true, kind: each}
      - {open: '<#(?:assign|local|global)\s', close: '>', nested: true, kind: bind, escaping: always}
      - {open: '<#include\s', close: '>', kind: include}
      - {open: '</?[#@]\w*', close: '>', nested: true, kind: evaluate}
      - {open: '\$\{', close: '}', nested: true, kind: output}

  - name: FreeMarker
    extensions: html htm
    marker: '<#(if|list|include|assign|import|macro)\s'
    rendered-by: [java]
    escaping: never
    raw: '\?no_esc\b'
    expressions: *freemarker-expressions
    tags: *freemarker-tags

  - name: Velocity
    extensions: vm
    rendered-by: [java]
    escaping: never
    expressions: {}
    tags:
      - {open: '#\*', close: '*#', kind: ignore}
      - {open: '##[^\n]*', kind: ignore}
      - {open: '\\\$', kind: literal}
      - {open: '#\{?foreach\}?\s*\(', close: ')', nested: true, kind: each}
      - {open: '#\{?set\}?\s*\(', close: ')', nested: true, kind: bind}
      - {open: '#\{?parse\}?\s*\(', close: ')', nested: true, kind: include}
      - {open: '#\{?(?:if|elseif)\}?\s*\(', close: ')', nested: true, kind: evaluate}
      - {open: '#\{?(?:else|end|break|stop)\b\}?', kind: ignore}
      - {open: '\$!?\{', close: '}', nested: true, kind: output}
      - {open: '\$!?\b', close: chain, kind: output}

  - name: Mako
    extensions: mako mak
    rendered-by: [python]
    escaping: never
    expressions: &jinja-expressions {filter: '|'}
    tags: &mako-tags
      - {open: '^[ \t]*##[^\n]*|</%\w+>', kind: ignore}
      - {open: '<%doc>', close: '</%doc>', kind: ignore}
      - {open: '<%page\s[^>]*expression_filter=.h\b', close: '>', kind: ignore, opens: true, escaping: usually}
      - {open: '<%(?:include|inherit)\s', close: '>', kind: include}
      - {open: '<%(?:def|block|page|namespace|call|text|\w+:\w+)\b', close: '>', nested: true, kind: evaluate}
      - {open: '<%', close: '%>', kind: unsupported}
      - {open: '^[ \t]*%[ \t]*for\s', close: ":\n", kind: each}
      - {open: '^[ \t]*%[ \t]*(?:if|elif|else|end\w+)\b', close: "\n", nested: true, kind: evaluate}
      - {open: '\$\{', close: '}', nested: true, kind: output}

  - name: Mako
    extensions: html htm tmpl tpl
    marker: '<%(inherit|def|page|block|namespace)\s|(?m:^\s*%\s*end(if|for)\b).*\$\{'
    rendered-by: [python]
    escaping: usually
    expressions: *jinja-expressions
    tags: *mako-tags

  - name: Go template
    extensions: html htm gohtml tmpl tpl gotmpl
    marker: '\{\{-?\s*(\.|\$|/\*|end\s*-?\}\}|(define|template|range|block|include)\s+[".$])'
    rendered-by: [go]
    escaping: contextual
    raw: '\b(safe|unsafe|raw)(html|js|css|url)?\b|\bno_?escape\b|\bunescaped?\b'
    expressions: {filter: '|', has-prefix-calls: true}
    tags:
      - {open: '\{\{(?:- )?/\*', close: '*/', kind: ignore}
      - {open: '\{\{-?\s*range\s', close: '}}', kind: each, opens: true}
      - {open: '\{\{-?\s*with\s', close: '}}', kind: bind, opens: true}
      - {open: '\{\{-?\s*(?:if|define|block)\s', close: '}}', kind: evaluate, opens: true}
      - {open: '\{\{-?\s*end\b', close: '}}', kind: leave}
      - {open: '\{\{-?\s*else\b', close: '}}', kind: evaluate}
      - {open: '\{\{-?\s*template\s', close: '}}', kind: include}
      - {open: '\{\{-?\s*\$\b', close: '}}', kind: bind}
      - {open: '\{\{-?', close: '}}', kind: output}

  - name: Handlebars
    extensions: hbs handlebars mustache
    escaping: always
    expressions: &handlebars-expressions {has-prefix-calls: true, has-scoped-names: true}
    tags: &handlebars-tags
      - {open: '\{\{~?!--', close: '--}}', kind: ignore}
      - {open: '\{\{~?!', close: '}}', kind: ignore}
      - {open: '\\\{\{', kind: literal}
      - {open: '\{\{~?\{', close: '}}}', kind: output, escaping: never}
      - {open: '\{\{~?&', close: '}}', kind: output, escaping: never}
      - {open: '\{\{~?#each\s', close: '}}', kind: each, opens: true}
      - {open: '\{\{~?#with\s', close: '}}', kind: bind, opens: true}
      - {open: '\{\{~?[#^](?:if\s|unless\s)?', close: '}}', kind: evaluate, opens: true}
      - {open: '\{\{~?/', close: '}}', kind: leave}
      - {open: '\{\{~?>', close: '}}', kind: include}
      - {open: '\{\{~?\s*else\b', close: '}}', kind: ignore}
      - {open: '\{\{~?', close: '}}', kind: output}

  - name: Handlebars
    extensions: html htm
    marker: '\{\{#(each|if|with|unless)\s|\{\{\{\s*[\w.]+\s*\}\}\}'
    escaping: always
    expressions: *handlebars-expressions
    tags: *handlebars-tags

  - name: EJS
    extensions: ejs
    rendered-by: [javascript]
    escaping: always
    line-comment: //
    tags:
      - {open: '<%%', kind: literal}
      - {open: '<%#', close: '%>', kind: ignore}
      - {open: '<%[-=]?\s*include\s+', close: '%>', kind: include}
      - {open: '<%-\s*(?:await\s+)?include\(', close: ')', nested: true, kind: code, code: 'render_template($BODY)'}
      - {open: '<%-', close: '%>', kind: output, escaping: never}
      - {open: '<%=', close: '%>', kind: output}
      - {open: '<%_?', close: '%>', kind: code}

  - name: Twig
    extensions: twig
    rendered-by: [php]
    escaping: usually
    raw: '\|\s*raw\b'
    expressions: *jinja-expressions
    tags: &jinja-tags
      - {open: '\{#[-\s]', close: '#}', kind: ignore}
      - {open: '\{%-?\s*comment\b', close: 'endcomment', kind: ignore}
      - {open: '\{%[-+~]?\s*for\s', close: '%}', kind: each}
      - {open: '\{%[-+~]?\s*(?:set|with)\s', close: '%}', kind: bind}
      - {open: '\{%[-+~]?\s*(?:include|extends|embed)\s', close: '%}', kind: include}
      - {open: '\{%[-+~]?\s*autoescape\s+(?:off|[Ff]alse|None)\b', close: '%}', kind: ignore, opens: true, escaping: never}
      - {open: '\{%[-+~]?\s*autoescape\b', close: '%}', kind: ignore, opens: true, escaping: always}
      - {open: '\{%[-+~]?\s*endautoescape\b', close: '%}', kind: leave}
      - {open: '\{%[-+~]?\s*raw\s+\b', close: '%}', kind: output, escaping: never}
      - {open: '\{%[-+~]?\s*(?:url|static|trans|translate|csrf_token)\b', close: '%}', kind: output, escaping: contextual}
      - {open: '\{%[-+~]?\s*\w*', close: '%}', kind: evaluate}
      - {open: '\{\{[-~]?', close: '}}', kind: output}
      - {open: '\s(?:v-html|x-html)=["'']', close: quote, kind: output, escaping: never}
      - {open: '<%', close: '%>', kind: unsupported}
      - *php

  - name: Jinja
    extensions: jinja jinja2 j2 njk tera
    escaping: usually
    raw: &jinja-raw '\|\s*(safe(seq)?|raw)\b'
    expressions: *jinja-expressions
    tags: *jinja-tags

  # Django, Flask, Nunjucks and Tera name their templates like static pages.
  - name: HTML
    extensions: html htm xhtml shtml
    escaping: usually
    raw: *jinja-raw
    expressions: *jinja-expressions
    tags: *jinja-tags
