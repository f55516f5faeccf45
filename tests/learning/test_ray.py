import json
import os
import subprocess
import sys
from pathlib import Path


def test_ray_gives_the_same_results_also_when_a_worker_is_killed(tmp_path):
    # Without this file, Ray's head asks the clouds' metadata addresses where it is, even with reporting off.
    (tmp_path / "ray_bootstrap_config.yaml").write_text("provider: {type: local}")
    private = {
        "HOME": str(tmp_path),
        "RAY_USAGE_STATS_ENABLED": "0",
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    }
    script = [sys.executable, Path(__file__).with_name("on_ray.py"), tmp_path]
    done = subprocess.run(script, env=os.environ | private, capture_output=True, text=True, timeout=240)
    assert done.returncode == 0, done.stderr
    found = json.loads(next(line for line in done.stdout.splitlines() if line.startswith("{")))
    assert found["address"].startswith("127.0.0.1:") and (tmp_path / "killed").exists()
    assert found["ray"] == found["local"]
    assert [outcome["succeeded"] for outcome in found["ray"]] == [True] * 6 + [False] * 3
