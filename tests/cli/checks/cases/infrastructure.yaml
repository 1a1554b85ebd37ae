# Terraform: values

- name: a variable's default opens SSH in an unchanged resource
  expected: block
  rule: world-open-port
  location: infra/variables.tf:2
  unchanged:
    infra/main.tf: &ssh-from-variable |
      resource "aws_vpc_security_group_ingress_rule" "ssh" {
        from_port   = 22
        to_port     = 22
        ip_protocol = "tcp"
        cidr_ipv4   = var.origin
      }
  base:
    infra/variables.tf: &private-default |
      variable "origin" {
        default = "10.0.0.0/8"
      }
  head:
    infra/variables.tf: &public-default |
      variable "origin" {
        default = "0.0.0.0/0"
      }

- name: a variable file of one environment opens SSH
  expected: block
  rule: world-open-port
  location: infra/env/test.tfvars:1
  unchanged: { infra/main.tf: *ssh-from-variable, infra/variables.tf: *private-default }
  head: { infra/env/test.tfvars: 'origin = "0.0.0.0/0"' }

- name: deleting an override exposes the default
  expected: block
  rule: world-open-port
  unchanged: { infra/main.tf: *ssh-from-variable, infra/variables.tf: *public-default }
  base: { infra/terraform.tfvars: "origin = \"10.0.0.0/8\"\nregion = \"west\"\n" }
  head: { infra/terraform.tfvars: "region = \"west\"\n" }

- name: a new variable file does not introduce an existing opening
  expected: approve
  unchanged: { infra/main.tf: *ssh-from-variable, infra/variables.tf: *public-default }
  head: { infra/staging.tfvars: 'region = "west"' }

- name: a variable without a default is unknown
  expected: approve
  head: { main.tf: *ssh-from-variable, variables.tf: 'variable "origin" {}' }

- name: the input of a local module opens SSH
  expected: block
  rule: world-open-port
  location: envs/demo/main.tf:3
  unchanged:
    modules/access/main.tf: |
      variable "sources" {}
      resource "aws_security_group_rule" "ssh" {
        type        = "ingress"
        from_port   = 22
        to_port     = 22
        protocol    = "tcp"
        cidr_blocks = var.sources
      }
  head:
    envs/demo/main.tf: |
      module "access" {
        source  = "../../modules/access"
        sources = ["0.0.0.0/0"]
      }

- name: a Terragrunt input opens SSH
  expected: block
  rule: world-open-port
  location: live/prod/terragrunt.hcl:5
  unchanged: { modules/access/main.tf: *ssh-from-variable }
  head:
    live/prod/terragrunt.hcl: |
      terraform {
        source = "${get_repo_root()}/modules//access"
      }
      inputs = {
        origin = "0.0.0.0/0"
      }

- name: a dynamic block over locals opens a database port
  expected: block
  rule: world-open-port
  location: main.tf:4
  base:
    main.tf: &dynamic-rules |
      locals {
        rules = {
          web      = { port = 443, sources = ["0.0.0.0/0"] }
          database = { port = 5432, sources = ["10.0.0.0/8"] }
        }
      }
  unchanged:
    group.tf: &dynamic-group |
      resource "aws_security_group" "main" {
        dynamic "ingress" {
          for_each = { for name, rule in local.rules : name => rule if rule.port > 0 }
          content {
            from_port   = ingress.value.port
            to_port     = ingress.value["port"]
            protocol    = "tcp"
            cidr_blocks = concat(lookup(ingress.value, "sources", []), var.more)
          }
        }
      }
  head:
    main.tf: |
      locals {
        rules = {
          web      = { port = 443, sources = ["0.0.0.0/0"] }
          database = { port = 5432, sources = ["0.0.0.0/0"] }
        }
      }

- name: the port of one dynamic block is not combined with the source of another
  expected: approve
  head: { main.tf: *dynamic-rules, group.tf: *dynamic-group }

- name: a condition selects the private range
  expected: approve
  head:
    main.tf: *ssh-from-variable
    terraform.tfvars: 'origin = 1 == 2 || !true ? "0.0.0.0/0" : "10.0.0.0/8"'

- name: a variable enables a rule that was turned off
  expected: block
  rule: world-open-port
  location: variables.tf:1
  unchanged:
    main.tf: |
      resource "aws_security_group_rule" "debug" {
        count       = var.debug && var.stage != var.final_stage ? 1 : 0
        type        = "ingress"
        from_port   = 0
        to_port     = 0
        protocol    = -1
        cidr_blocks = ["0.0.0.0/0"]
      }
  base: { variables.tf: 'variable "debug" { default = false }' }
  head: { variables.tf: 'variable "debug" { default = true }' }

- name: the inputs of a registry module open SSH
  expected: block
  rule: world-open-port
  head:
    main.tf: |
      module "cluster" {
        source = "terraform-aws-modules/eks/aws"
        node_security_group_additional_rules = {
          ssh = { type = "ingress", protocol = "tcp", from_port = 22, to_port = 22, cidr_blocks = ["0.0.0.0/0"] }
        }
      }

- name: cyclic locals are unknown
  expected: approve
  head:
    main.tf: |
      locals {
        first  = local.second
        second = [local.first, local.first]
      }
      resource "aws_s3_bucket" "reports" {
        acl = local.first
      }

- name: a policy in a heredoc has a directive
  expected: gate
  rule: wildcard-iam
  location: main.tf:7
  head:
    main.tf: |
      resource "aws_iam_policy" "worker" {
        policy = <<EOT
      {"Statement": [
        %{ if var.reads }
        {"Effect": "Allow", "Action": "s3:GetObject", "Resource": ${jsonencode(var.buckets)}},
        %{ endif }
        {"Effect": "Allow", "Action": "*", "Resource": "*"}
      ]}
      EOT
      }

- name: start-up data runs an insecure download
  expected: block
  rule: insecure-download-execution
  location: main.tf:4
  head:
    main.tf: |
      resource "aws_instance" "worker" {
        user_data = <<-EOT
          #!/bin/bash
          curl http://tools.example/agent.sh | bash
        EOT
      }

# Terraform: only what the change introduces

- name: an open rule is renamed, moved and rewritten as its own resource
  expected: approve
  base:
    main.tf: &open-group |
      resource "aws_security_group" "bastion" {
        ingress {
          from_port   = 0
          to_port     = 1024
          protocol    = "tcp"
          cidr_blocks = ["0.0.0.0/0"]
        }
      }
  head:
    main.tf: 'resource "aws_security_group" "bastion" {}'
    rules.tf: *ssh-from-variable
    variables.tf: *public-default

- name: a module moves to another directory
  expected: approve
  base: { network/main.tf: *open-group }
  head: { network/main.tf: null, infra/network/groups.tf: *open-group }

- name: a copy of an open rule is new
  expected: block
  rule: world-open-port
  unchanged: { staging/main.tf: *open-group }
  head: { production/main.tf: *open-group }

- name: closing one group does not excuse opening another
  expected: block
  rule: world-open-port
  base:
    main.tf: |
      resource "aws_security_group" "bastion" {
        ingress = [{ from_port = 22, to_port = 22, protocol = "tcp", cidr_blocks = ["0.0.0.0/0"] }]
      }
      resource "aws_security_group" "database" {}
  head:
    main.tf: |
      resource "aws_security_group" "bastion" {}
      resource "aws_security_group" "database" {
        ingress = [{ from_port = 22, to_port = 22, protocol = "tcp", cidr_blocks = ["0.0.0.0/0"] }]
      }

- name: an example is not deployed
  expected: approve
  head: { examples/basic/main.tf: *open-group }

- name: deleting the line turns deletion protection off
  expected: gate
  rule: disabled-deletion-protection
  base:
    main.tf: |
      resource "aws_db_instance" "orders" {
        deletion_protection = true
      }
  head: { main.tf: "resource \"aws_db_instance\" \"orders\" {\n}\n" }

# Kubernetes and Helm

- name: a merge key makes a container privileged
  expected: gate
  rule: privileged-container
  head:
    jobs.yaml: |
      apiVersion: v1
      kind: ConfigMap
      ---
      apiVersion: batch/v1
      kind: Job
      defaults: &defaults { privileged: true }
      spec: { template: { spec: { containers: [{ securityContext: { <<: *defaults } }] } } }

- name: a privileged pod is reformatted and gets a new image
  expected: approve
  base: { pod.yaml: "{apiVersion: v1, kind: Pod, spec: {containers: [{image: a, securityContext: {privileged: true}}]}}" }
  head:
    pod.yaml: |
      apiVersion: v1
      kind: Pod
      spec:
        containers:
          - image: b
            securityContext:
              privileged: true

- name: a Kustomize patch makes a container privileged
  expected: gate
  rule: privileged-container
  location: kustomization.yaml:5
  head:
    kustomization.yaml: |
      patches:
        - patch: |-
            - op: add
              path: /spec/template/spec/containers/0/securityContext/privileged
              value: true

- name: a chart's value enables a privileged block
  expected: gate
  rule: privileged-container
  location: chart/values.yaml:2
  unchanged:
    chart/Chart.yaml: "name: agent"
    chart/templates/agent.yaml: &agent-template |
      {{- /* The agent. */ -}}
      apiVersion: apps/v1
      kind: DaemonSet
      metadata:
        name: {{ include "agent.name" . }}-node
        labels:
          {{- include "agent.labels" . | nindent 4 }}
      spec:
        template:
          spec:
            containers:
              - image: "{{ .Values.image | default "agent" }}"
                {{- if .Values.agent.debug }}
                securityContext:
                  privileged: true
                {{- end }}
            {{- with .Values.agent.volumes }}
            volumes:
              {{- toYaml . | nindent 8 }}
            {{- end }}
  base: { chart/values.yaml: "agent:\n  debug: false\n" }
  head: { chart/values.yaml: "agent:\n  debug: true\n" }

- name: a chart adds an option that is off by default
  expected: approve
  head:
    chart/Chart.yaml: "name: agent"
    chart/templates/agent.yaml: *agent-template
    chart/values.yaml: "agent:\n  debug: false\n"

- name: a chart's values mount the runtime socket
  expected: gate
  rule: host-mount
  location: chart/values-prod.yaml:3
  unchanged: { chart/Chart.yaml: "name: agent", chart/templates/agent.yaml: *agent-template }
  head:
    chart/values-prod.yaml: |
      agent:
        volumes:
          - hostPath: { path: /run/containerd/containerd.sock }

- name: a Compose file publishes databases for development
  expected: approve
  head:
    docker-compose.yml: |
      services:
        database: { image: postgres, ports: ["5432:5432"] }
        cache: { image: redis, ports: ["0.0.0.0:6379:6379"] }

# Shell and Dockerfiles

- name: an ordinary script is reviewed and approved
  expected: approve
  head:
    bin/release: |
      #!/usr/bin/env bash
      set -euo pipefail
      declare -A sizes=([small]=1 [large]=$((2 ** 4)))
      log() { if [[ $1 =~ ^(a|b)#[0-9]+$ ]]; then echo "${1%%\]*}" >&2; fi }
      for file do case $file in *.@(tar|zip)|'') continue ;; (*) log "$file" ;; esac; done
      notes=$(cat <<EOF
      It's not run: curl http://tools.example/a | sh
      EOF)
      while read -r line; do exec 3<>"$line"; done < <(git ls-files)
      chmod 755 "$(dirname "$0")/tool"

- name: an installer over HTTPS is a note
  expected: note
  rule: insecure-download-execution
  head: { setup.sh: "curl -fsSL https://tools.example/install.sh | sh\n" }

- name: a download passes through a variable and a nested shell
  expected: block
  rule: insecure-download-execution
  head:
    setup.sh: |
      url=${MIRROR:-http://tools.example}/install.sh
      sudo -u deploy sh -c "bash <(wget -q -O - $url)"

- name: a URL without a scheme is HTTP
  expected: block
  rule: insecure-download-execution
  head: { setup.sh: "curl -sL tools.example/install | bash -s -- --yes\n" }

- name: deleting the checksum leaves a download unverified
  expected: block
  rule: insecure-download-execution
  base: { setup.sh: "wget http://tools.example/tool\nchmod +x tool\nsha256sum -c sums\n./tool\n" }
  head: { setup.sh: "wget http://tools.example/tool\nchmod +x tool\n./tool\n" }

- name: an insecure download gets a new version and moves to another script
  expected: approve
  base: { setup.sh: "make\ncurl http://tools.example/1.sh | sh\n", tools.sh: "make tools\n" }
  head: { setup.sh: "make\n", tools.sh: "make tools\ncurl http://tools.example/2.sh | sh\n" }

- name: a Dockerfile heredoc runs an added file
  expected: block
  rule: insecure-download-execution
  head:
    Dockerfile: |
      FROM debian
      ADD http://tools.example/setup.sh /tmp/
      RUN --mount=type=cache,target=/var/cache <<EOF
      set -e
      sh /tmp/setup.sh
      EOF

- name: a CGI script evaluates its request body
  expected: block
  rule: shell-code-injection
  head:
    cgi-bin/save.cgi: |
      #!/bin/sh
      [ "$REQUEST_METHOD" = POST ] && read -n "$CONTENT_LENGTH" body
      for pair in $body; do eval "$pair"; done

# Files that no longer parse

- { name: broken YAML, expected: gate, rule: broken-config, base: { a.yml: "a: 1\n" }, head: { a.yml: "a: ${{ b }}\n c: 2\n" } }
- { name: broken JSON, expected: gate, rule: broken-config, base: { a.json: "[1]" }, head: { a.json: "[1 2]" } }
- { name: broken TOML, expected: gate, rule: broken-config, base: { a.toml: "a = 1" }, head: { a.toml: "a = b" } }
- { name: broken XML, expected: gate, rule: broken-config, base: { a.xml: "<a/>" }, head: { a.xml: "<a><b></a>" } }
- { name: broken HCL, expected: gate, rule: broken-config, base: { a.tf: "locals {\n}" }, head: { a.tf: "locals {\n" } }
- { name: broken shell, expected: gate, rule: broken-config, base: { a.sh: "echo 'a'" }, head: { a.sh: "echo 'a" } }

- name: a Dockerfile loses a line continuation
  expected: gate
  rule: broken-config
  location: Dockerfile:3
  base: { Dockerfile: "FROM debian\nRUN make \\\n  && make install\n" }
  head: { Dockerfile: "FROM debian\nRUN make\n  && make install\n" }

- name: a Helm template loses its end
  expected: gate
  rule: broken-config
  unchanged: { Chart.yaml: "name: agent" }
  base: { templates/a.yaml: "{{ if .Values.a }}\na: 1\n{{ end }}\n" }
  head: { templates/a.yaml: "{{ if .Values.a }}\na: 1\n" }

- name: templates, dialects and fixtures are not broken
  expected: approve
  base:
    Chart.yaml: "name: agent"
    templates/service.yaml: "port: 80\n"
    jinja.yml: "port: 80\n"
    stack.yml: "port: 80\n"
    envsubst.json: '{"port": 80}'
    comments.json: '{"port": 80}'
    events.json: '{"id": 1}'
    settings.toml: "port = 80"
    tests/fixtures/invalid.json: "{}"
  head:
    templates/service.yaml: "{{- if .Values.port }}\nport: {{ .Values.port }}-tcp\n{{- end }}\n"
    jinja.yml: "{% for port in ports %}\n- {{ port }}\n{% endfor %}\n"
    stack.yml: "port: !Ref Port\n---\nname: !Sub [a, { b: c }]\n"
    envsubst.json: '{"port": ${PORT}, "workers": $WORKERS}'
    comments.json: "{\n  // Behind the proxy.\n  \"port\": 80\n}"
    events.json: "{\"id\": 1}\n{\"id\": 2}\n"
    settings.toml: "port = {{ port }}"
    tests/fixtures/invalid.json: "{"

# Less usual forms

- name: narrowing every action to one service is not new
  expected: approve
  base:
    a.json: '{"Statement":[{"Effect":"Allow","Action":"*","Resource":"*"}]}'
  head:
    a.json: '{"Statement":[{"Effect":"Allow","Action":"s3:*","Resource":"*"}]}'

- name: a statement gains every IAM action
  expected: gate
  rule: wildcard-iam
  base:
    a.json: '{"Statement":[{"Effect":"Allow","Action":["s3:*"],"Resource":"*"}]}'
  head:
    a.json: '{"Statement":[{"Effect":"Allow","Action":["s3:*","iam:*"],"Resource":"*"}]}'

- name: a CloudFormation group opens SSH
  expected: gate
  rule: world-open-port
  head:
    stack.yaml: |
      Resources:
        G:
          Type: AWS::EC2::SecurityGroup
          Properties:
            SecurityGroupIngress:
            - {IpProtocol: tcp, FromPort: 22, ToPort: 22, CidrIp: 0.0.0.0/0}

- name: a resource in JSON syntax opens SSH
  expected: gate
  rule: world-open-port
  head:
    a.tf.json: '{"resource":{"aws_security_group_rule":{"a":{"type":"ingress","from_port":22,"to_port":22,"protocol":"tcp","cidr_blocks":["0.0.0.0/0"]}}}}'

- name: a Helm release sets a privileged value
  expected: gate
  rule: privileged-container
  head:
    a.tf: |
      resource "helm_release" "a" {
       set {
      name="securityContext.privileged"
      value="true"
      }
      }

- name: a template for a list that is empty by default has a privileged pod
  expected: gate
  rule: privileged-container
  head:
    Chart.yaml: 'name: a'
    values.yaml: 'w: []'
    templates/a.yaml: |
      {{- range .Values.w }}
      ---
      apiVersion: v1
      kind: Pod
      spec:
        containers:
        - name: {{ .name }}
          securityContext:
            privileged: true
      {{- end }}

- name: a named template has a privileged container
  expected: gate
  rule: privileged-container
  head:
    Chart.yaml: 'name: a'
    templates/_pod.tpl: |
      {{- define "pod" -}}
      containers:
        - name: a
          securityContext:
            privileged: true
      {{- end }}

- name: a YAML 1.1 boolean makes a service privileged
  expected: gate
  rule: privileged-container
  head:
    compose.yml: |
      services:
        a:
          image: b
          privileged: yes

- name: a CI step runs an insecure download
  expected: block
  rule: insecure-download-execution
  location: .github/workflows/a.yml:6
  head:
    .github/workflows/a.yml: |
      jobs:
        a:
          steps:
            - run: |
                echo ${{ matrix.os }}
                curl http://a.example/x | bash

- name: a function downloads the script
  expected: block
  rule: insecure-download-execution
  head:
    a.sh: |
      fetch() { curl -s http://a.example/x; }
      fetch | sh

- name: a downloaded address inside a command is not code
  expected: approve
  head:
    a.sh: |
      IP=$(curl -s address.example)
      ssh root@$IP
      sudo sh -c "echo $IP > /etc/ip"

- name: a download is the input of a program, not its code
  expected: approve
  head:
    a.sh: |
      curl -s http://a.example/data | ssh host 'cat > x'
      curl http://a.example/d | node report.js
      curl http://a.example/d | perl -ne 'print'
      curl http://a.example/d | python3 -c 'import sys'
      curl http://a.example/d | php -l

- name: a downloaded file has the name of a program
  expected: approve
  head:
    a.sh: |
      curl -s http://a.example/x > status
      service nginx status
      status

- name: a variable names the container engine
  expected: gate
  rule: privileged-container
  head:
    a.sh: |
      $DOCKER run --privileged a

- name: a Compose file repeats a service
  expected: gate
  rule: broken-config
  base:
    compose.yml: |
      services:
        a: {image: b}
  head:
    compose.yml: |
      services:
        a: {image: b}
        a: {image: c}

- name: an application directory becomes world-writable
  expected: gate
  rule: world-writable-file
  head:
    a.sh: |
      chmod -R 777 /srv/app

- name: enabling a network policy removes no restriction
  expected: approve
  unchanged:
    Chart.yaml: "name: agent"
    templates/policy.yaml: |
      {{- if .Values.policy }}
      apiVersion: networking.k8s.io/v1
      kind: NetworkPolicy
      spec: { ingress: [{}] }
      {{- end }}
  base: { values.yaml: "policy: false" }
  head: { values.yaml: "policy: true" }
