# mypy: disable-error-code="import-not-found"
from envgen_nemo_gym.adapter import EnvgenServer

if __name__ == "__main__":
    EnvgenServer.run_webserver()
