rules:
  sql-injection:
    sinks:
      - calls: QueryBuilder.new QueryBuilder.**.push
examples:
  sql-injection:
    fires:
      - head:
          search.rs: |
            async fn search(Query(filter): Query<Filter>) {
                QueryBuilder::new("SELECT * FROM items ORDER BY ").push(filter.order);
            }
        lines: [2]
