#!/usr/bin/env bash
# From packs to a before-and-after table on held-out domains: GRPO with TRL, on one GPU.
# It has not been run on a GPU, and no gain is claimed.
#
#   one_gpu.sh TRAIN_PACKS HELD_OUT_PACKS OUT [OPTION OF train.py]...
#
# The first two are each a pack or a folder of packs. envgen must be on the PATH. TRAINER names the
# bin folder of another environment, which has "trl[vllm]"; the export is installed there.
set -euo pipefail
train=${1:?Give the packs to train on.} held=${2:?Give the packs to hold out.} out=${3:?Give a folder.}
shift 3
: "${TRAINER:?Set TRAINER to the bin folder of an environment that has trl[vllm].}"
: "${MODEL:=Qwen/Qwen3-1.7B}" "${PARSER:=hermes}" "${CONTEXT:=32768}" "${SAMPLES:=4}"
: "${HOST_PORT:=8700}" "${MODEL_PORT:=8000}"
export ENVGEN_TOKEN=$(openssl rand -hex 16) ENVGEN_URL=http://127.0.0.1:$HOST_PORT
export VLLM_NO_USAGE_STATS=1
after=after-$(date +%Y%m%d-%H%M%S)  # rollouts are stored by name, so each training needs its own
server=

start() {  # URL COMMAND...: runs a server until `stop`, and waits for it to answer
    if curl -s -o /dev/null "$1"; then echo "Something else answers at $1." >&2 && exit 1; fi
    "${@:2}" >>"$out/servers.log" 2>&1 &
    server=$!
    until curl -sf -o /dev/null "$1"; do
        kill -0 "$server" 2>/dev/null || { echo "$2 has stopped: see $out/servers.log" >&2 && exit 1; }
        sleep 1
    done
}
stop() {
    if [[ $server ]]; then kill "$server" 2>/dev/null && wait "$server" || true; fi
    server=
}
trap stop EXIT

evaluate() {  # WEIGHTS NAME: the GPU holds the model server or the trainer, never both
    start "http://127.0.0.1:$MODEL_PORT/health" "$TRAINER/vllm" serve "$1" --served-model-name "$2" \
        --host 127.0.0.1 --port "$MODEL_PORT" --max-model-len "$CONTEXT" \
        --enable-auto-tool-choice --tool-call-parser "$PARSER"
    envgen rollout "$held" --spoken --samples "$SAMPLES" \
        --model "$2" --base-url "http://127.0.0.1:$MODEL_PORT/v1"
    stop
}

mkdir -p "$out"
envgen export "$train" --hold-out "$held" --format trl --context "$CONTEXT" \
    --recipe "$(dirname "$0")/conversations.yaml" -o "$out/export"
"$TRAINER/pip" install --quiet --force-reinstall --no-deps "$out/export/"

evaluate "$MODEL" "$MODEL"

start "$ENVGEN_URL/health" envgen serve "$out/export/packs" --port "$HOST_PORT"
"$TRAINER/python" "$out/export/train.py" --model "$MODEL" --output_dir "$out/model" \
    --use_vllm --vllm_mode colocate --vllm_gpu_memory_utilization 0.3 \
    --num_generations 8 --per_device_train_batch_size 1 --gradient_accumulation_steps 32 \
    --num_train_epochs 1 "$@"
stop

evaluate "$out/model" "$after"
envgen compare "$held" --before "$MODEL" --after "$after" | tee "$out/table.txt"
