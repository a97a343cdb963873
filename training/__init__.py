"""The recipes behind the weights that wsddb ships."""

import os

# The hub's client would report on this machine when it fetches a pretrained model.
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
