#!/usr/bin/env bash
# Model seats against llama.cpp, Ollama, the real agent CLIs (on a scripted server) and the providers' SDK types.
# The model is a toy: it tests the protocol, not the quality of a review.
set -euo pipefail

live="$(realpath -m "${TRIBUNAL_LIVE:-target/live}")/models"
mkdir -p "$live"
servers=()
trap 'kill "${servers[@]}" 2>/dev/null; wait' EXIT

if [ ! -e "$live/venv/ready" ]; then
  python3 -m venv "$live/venv"
  "$live/venv/bin/pip" install --quiet --no-compile huggingface_hub jsonschema \
    openai==3.79.0 anthropic==2.25.0 google-genai==3.12.0 opentelemetry-proto==1.46.2
  touch "$live/venv/ready"
fi
# In one environment, Ollama crashes as it loads a model.
[ -x "$live/llama/bin/llama-server" ] || micromamba create --quiet --yes -p "$live/llama" -c conda-forge 'llama.cpp=*=cpu*'
ollama="$live/ollama/bin/ollama"
[ -x "$ollama" ] || micromamba create --quiet --yes -p "$live/ollama" -c conda-forge 'ollama=*=cpu*'
[ -e "$live/hf/model.safetensors" ] ||
  "$live/venv/bin/hf" download --quiet HuggingFaceTB/SmolLM2-135M-Instruct \
    config.json tokenizer.json tokenizer_config.json model.safetensors --local-dir "$live/hf"
[ -e "$live/agents/node_modules/.bin/gemini" ] ||
  npm install --silent --no-audit --no-fund --ignore-scripts --prefix "$live/agents" \
    @anthropic-ai/claude-code@2.1.361 @openai/codex@0.182.0 @google/gemini-cli@0.72.0
ln -sf "$live"/agents/node_modules/@anthropic-ai/claude-code-linux-*/claude "$live/agents/node_modules/.bin/claude"
command -v bwrap >/dev/null || { apt-get update -qq && apt-get install -y -qq bubblewrap; }

free_port() { python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])'; }
wait_for() {
  for _ in $(seq 120); do "$@" >/dev/null 2>&1 && return; sleep 0.5; done
  echo "gave up on: $*" >&2
  return 1
}

rm -f "$live/contract.port"
"$live/venv/bin/python" tests/live/model_contract.py >"$live/contract.port" &
servers+=($!)

OLLAMA_HOST="127.0.0.1:$(free_port)"
export OLLAMA_HOST
HOME="$live" OLLAMA_NO_CLOUD=1 OLLAMA_MODELS="$live/weights" "$ollama" serve >"$live/ollama.log" 2>&1 &
servers+=($!)
wait_for "$ollama" list

# Left to itself the toy rambles until it is cut off. After these turns, it repeats a short answer.
ask=$'<|im_start|>user\nIs it fine?<|im_end|>\n<|im_start|>assistant\n'
example="$ask"$'{"findings": [], "reviewed": true}<|im_end|>\n'
priming="$example$example$example$ask"
printf 'FROM ./hf\nPARAMETER temperature 0\nPARAMETER repeat_penalty 1\nPARAMETER num_thread 1\n' >"$live/Modelfile"
printf 'TEMPLATE """{{ range .Messages }}<|im_start|>{{ .Role }}\n{{ .Content }}<|im_end|>\n{{ end }}%s"""\n' \
  "$priming" >>"$live/Modelfile"
"$ollama" create smol -q q8_0 -f "$live/Modelfile" 2>>"$live/ollama.log"
weights="$("$ollama" show --modelfile smol | awk '/^FROM/ {print $2}')"
printf "{%% for it in messages %%}<|im_start|>{{ it.role }}\n{{ it.content }}<|im_end|>\n{%% endfor %%}{{ '%s' }}" \
  "$priming" >"$live/primed.jinja"

port="$(free_port)"
"$live/llama/bin/llama-server" -m "$weights" --chat-template-file "$live/primed.jinja" --host 127.0.0.1 --port "$port" \
  -c 2048 -np 1 -t 1 --temp 0 --offline >"$live/llama.log" 2>&1 &
servers+=($!)
wait_for curl --fail --noproxy '*' "http://127.0.0.1:$port/health"
wait_for test -s "$live/contract.port"

TRIBUNAL_LLAMA="http://127.0.0.1:$port/v1" TRIBUNAL_OLLAMA="$OLLAMA_HOST" \
  TRIBUNAL_CONTRACT="http://127.0.0.1:$(cat "$live/contract.port")" TRIBUNAL_AGENTS="$live/agents/node_modules/.bin" \
  cargo test --test cli -- --ignored --test-threads 1 "${1:-models::}"
