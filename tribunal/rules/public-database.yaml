summary: A database gets a public endpoint.
persona: security
category: security
severity: MAJOR
confidence: 0.85
cwe: CWE-668
may-be-intended: true
explanation: >
  Only the database's own authentication, and perhaps one firewall rule, then separates its data from the internet. A
  port that a Compose file publishes is for local development, and is not reported.
fix: Keep the database on a private network.
document:
  - message: "{name} makes a database or broker publicly accessible."
    in: [terraform, data]
    at: "**.publicly_accessible"
    where: true
  - message: "{name} accepts database connections from {value}."
    in: [terraform]
    at: "**.authorized_networks"
    where: { value: 0\.0\.0\.0/0|::/0 }
  - message: "{name} accepts database connections from every address."
    in: [terraform]
    at: azurerm_*firewall_rule
    where: { start_ip|start_ip_address: 0\.0\.0\.0, end_ip|end_ip_address: 255\.255\.255\.255 }
  - message: "{name} enables public network access."
    in: [terraform]
    at: azurerm_*sql*|azurerm_cosmosdb_account|azurerm_redis_cache
    was: { public_network_access_enabled: false }
    where: { public_network_access_enabled: [true, null] }
  - message: "{name} publishes {ports} through a public load balancer."
    in: [kubernetes]
    where:
      spec.type: LoadBalancer
      kind: Service
      spec.loadBalancerSourceRanges: [null, 0\.0\.0\.0/0]
      metadata.annotations.*internal*|*private*|*loadbalancertype|*sourceranges: null
      $not: { metadata.annotations.*scheme: internal }
      $ports: { from: spec.ports.port, includes: [1433, 1521, 2379, 3306, 5432, 6379, 9042, 9200, 11211, 27017] }
examples:
  fires:
    - head:
        main.tf: |
          resource "aws_db_instance" "orders" {
            publicly_accessible = true
          }
        service.yaml: |
          apiVersion: v1
          kind: Service
          spec: { type: LoadBalancer, ports: [{ port: 5432 }] }
      lines: [2, 3]
  silent:
    - head:
        compose.yaml: |
          services:
            database: { image: postgres, ports: ["5432:5432"] }
        service.yaml: |
          apiVersion: v1
          kind: Service
          spec: { type: LoadBalancer, loadBalancerSourceRanges: [10.0.0.0/8], ports: [{ port: 5432 }] }
