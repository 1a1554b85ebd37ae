summary: A relation is lazily loaded for each row of a query.
persona: performance
category: performance
severity: MAJOR
confidence: 0.6
cwe: CWE-1073
explanation: >
  An ORM fetches a related row or collection on first access, so accessing it in a loop over a query result runs one
  more query per row (N+1). The finding elevates if the model declares the relation as lazy and the query does not
  load it. It is a note in a function that also writes rows, and if the model is not in the repository.
fix: Load the relation eagerly, with `select_related`, `prefetch_related`, `joinedload`, `includes` or a fetch join.
exclude: [scripts, script, bin, "*migrations", migrate, seeds, "seed*", management, tools, "*.rake"]
flow:
  message: "{sink} may load a relation for each row of the query (N+1)."
  from: [item]
  sinks:
    - reads: ^$relation
      not-in-function: 'prefetch_related_objects|preload|\.load_|->load|[.>](save|update|destroy|delete|create)'
      elevates: true
    - reads: ^$relation
      in-function: '[.>](save|update|destroy|delete|create)'
      not-in-function: prefetch_related_objects|preload|\.load_|->load
    # Without a model, the names are a guess.
    - languages: [python]
      calls: $item.*.all|filter|exclude|count|exists|first|last|aggregate|order_by|values_list
      argument: receiver
      over: &query objects *_set query
      doubtful: true
      not-in-function: &eager select_related|prefetch|joinedload|selectinload|subqueryload|\.values(_list)?\(
    - languages: [python]
      reads: ^$item.*.*
      except: >
        year|month|day|hour|minute|days|seconds|hex|value|url|path|pk|__name__|__class__|_meta|upper|lower|strip|date
      over: *query
      doubtful: true
      not-in-function: *eager
    - languages: [ruby]
      calls: ^$item.*.name|title|email|username|count|where|first|last|pluck|exists?|sum|each|map|size
      argument: receiver
      over: all where order limit find_each page
      doubtful: true
      except: class errors keys values
      not-in-function: includes|preload|eager_load|pluck\(.*\)\.(each|map)
    - languages: [java]
      calls: ^$item.get*.size|stream|forEach|isEmpty|getName|getTitle|getEmail
      argument: receiver
      over: "*repository.findAll"
      doubtful: true
      except: getName.isEmpty getClass
examples:
  fires:
    - head:
        views.py: |
          def shelf():
              for book in Book.objects.filter(in_print=True):
                  print(book.author.name)
              return [book.reviews.count() for book in Book.objects.all()]
      lines: [3, 4]
    - head:
        books_controller.rb: |
          def index
            Book.where(in_print: true).map { |book| book.author.name }
          end
      lines: [2]
    - head:
        Shelf.java: |
          class Shelf {
            void list() {
              for (Book book : bookRepository.findAll()) print(book.getReviews().size());
            }
          }
      lines: [3]
  silent:
    - head:
        views.py: |
          def shelf():
              return [book.author.name for book in Book.objects.select_related("author")]

          def years():
              return [(book.title.upper(), book.printed.year) for book in Book.objects.all()]
        books_controller.rb: |
          def index
            Book.includes(:author).where(in_print: true).map { |book| book.author.name }
          end
