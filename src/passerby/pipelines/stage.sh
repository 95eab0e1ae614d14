# How dvc.yaml runs a stage. DVC takes `python` from PATH, which need not be DVC's own.
if ! python -c 'import passerby.errors' 2>/dev/null; then
    found=$(command -v python) && cause="$found has no passerby" || cause="there is no python on PATH"
    echo "$cause. Activate the project's environment, as in: . .venv/bin/activate" >&2
    exit 1
fi
exec python -m passerby.pipelines "$@"
