summary: A firewall rule opens a management or database port to the internet.
persona: security
category: security
severity: CRITICAL
confidence: 0.9
cwe: CWE-284
explanation: >
  Scanners find an open SSH, RDP, container or database port within minutes, and then try stolen credentials and known
  exploits. Web ports, private ranges and egress rules are not reported.
fix: Limit the source to a private range or a security group, or connect through a VPN or a session manager.
document:
  - message: &message "{name} opens {ports} to {value}."
    in: [terraform]
    at: aws_security_group|aws_default_security_group.ingress
    where: &aws-rule
      cidr_blocks|ipv6_cidr_blocks|cidr_ipv4|cidr_ipv6|CidrIp: &internet (.*,\s*)?(\d+\.0\.0\.0/[0-7]|::/0|0\.0\.0\.0|\*|internet|any)(,.*)?
      $any:
        - protocol|ip_protocol: -1|all
          # SSH, Telnet, SMB, RDP, VNC, WinRM, Docker, etcd and kubelet, then databases and caches.
          $ports:
            includes: &ports [22, 3389, 3306, 5432, 23, 445, 5900, 5985, 5986, 2375, 2376, 2379, 10250,
              1433, 1521, 5439, 5984, 6379, 9042, 9200, 11211, 26257, 27017]
        - protocol|ip_protocol: [tcp|6, null]
          $ports: { from: from_port, to: to_port, includes: *ports }
  - message: *message
    in: [terraform]
    at: aws_security_group_rule
    where: { type: ingress, $any: *aws-rule }
  - message: *message
    in: [terraform]
    at: aws_vpc_security_group_ingress_rule
    where: *aws-rule
  - message: *message
    in: [data]
    at: Resources.*.Properties.SecurityGroupIngress
    where: *aws-rule
  - message: *message
    in: [terraform]
    at: module.*ingress_with_*cidr_blocks
    where: [*aws-rule, { cidr_blocks|ipv6_cidr_blocks: *internet, $any: { rule: &named-rule "(ssh|rdp|winrm-https?|mysql|postgresql|mssql|oracle-db|redshift|redis|memcached|mongodb-27017|elasticsearch-rest)-tcp|all-(all|tcp)" } }]
  - message: *message
    in: [terraform]
    at: module.*security_group*rules|ingress_rules.*
    where: { type: [ingress, null], $any: *aws-rule }
  - message: "{name} opens {value} to the internet."
    in: [terraform]
    at: module
    where:
      - { ingress_rules: *named-rule, ingress_cidr_blocks|ingress_ipv6_cidr_blocks: *internet }
      - { source: ".*/modules/(ssh|rdp|winrm|mysql|postgresql|mssql|redis|mongodb|memcached)\\b.*", ingress_cidr_blocks: *internet }
  - message: *message
    in: [terraform]
    at: module
    where:
      ingress_cidr_blocks: *internet
      ingress_with_cidr_blocks:
        cidr_blocks: null
        protocol: [tcp, null]
        $ports: { from: from_port, to: to_port, includes: *ports }
  - message: *message
    in: [terraform]
    at: google_compute_firewall
    where: &google-rule
      source_ranges|ranges: *internet
      direction: [ingress, null]
      disabled: [false, null]
      allow:
        protocol: tcp|6|all
        $any: [{ ports: null, $ports: { includes: *ports } }, { $ports: { from: ports, includes: *ports } }]
  - message: *message
    in: [terraform]
    at: module.rules|ingress_rules|firewall_rules
    where: *google-rule
  - message: *message
    in: [terraform]
    at: "**.azurerm_network_security_rule|security_rule|custom_rules"
    where:
      source_address_prefix|source_address_prefixes: *internet
      direction: inbound
      access: allow
      protocol: tcp|\*
      $ports: { from: destination_port_range|destination_port_ranges, includes: *ports }
  - message: *message
    in: [terraform]
    at: digitalocean_firewall|hcloud_firewall.inbound_rule|rule
    where:
      source_addresses|source_ips: *internet
      protocol: tcp
      $ports: { from: port_range|port, includes: *ports }
examples:
  fires:
    - head:
        main.tf: |
          resource "aws_security_group" "bastion" {
            ingress {
              from_port   = 22
              to_port     = 22
              protocol    = "tcp"
              cidr_blocks = ["0.0.0.0/0"]
            }
          }
      lines: [6]
    - note: Google and Azure
      head:
        main.tf: |
          resource "google_compute_firewall" "database" {
            source_ranges = ["0.0.0.0/0"]
            allow {
              protocol = "tcp"
              ports    = ["443", "5000-6000"]
            }
          }
          resource "azurerm_network_security_rule" "desktop" {
            direction              = "Inbound"
            access                 = "Allow"
            protocol               = "Tcp"
            source_address_prefix  = "Internet"
            destination_port_range = "3389"
          }
      lines: [2, 12]
    - note: a registry module
      head:
        main.tf: |
          module "access" {
            source              = "terraform-aws-modules/security-group/aws"
            ingress_rules       = ["https-443-tcp", "ssh-tcp"]
            ingress_cidr_blocks = ["0.0.0.0/0"]
          }
  silent:
    - note: a web port, a private range, and egress
      head:
        main.tf: |
          resource "aws_security_group" "web" {
            ingress = [
              { from_port = 443, to_port = 443, protocol = "tcp", cidr_blocks = ["0.0.0.0/0"] },
              { from_port = 22, to_port = 22, protocol = "tcp", cidr_blocks = ["10.0.0.0/8"] },
            ]
            egress = [{ from_port = 0, to_port = 0, protocol = "-1", cidr_blocks = ["0.0.0.0/0"] }]
          }
