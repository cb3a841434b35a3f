"""Audit English textbooks, exam items and dictionaries for gender bias.

The names in `__all__` are the whole public API. Each is imported on first use, which keeps
`import evenhand` and `evenhand --help` quick.
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING

from evenhand.schema.errors import EvenhandError

if TYPE_CHECKING:
    from evenhand.schema.probe_training import FineTuning
    from evenhand.workflows.audit.result import Audit
    from evenhand.workflows.audit.reviewing import Review
    from evenhand.workflows.audit.run import audit, audit_texts, remeasure
    from evenhand.workflows.check.result import Check
    from evenhand.workflows.check.run import check, run_check
    from evenhand.workflows.compare.result import Comparison
    from evenhand.workflows.compare.run import compare
    from evenhand.workflows.dictionary.result import DictionaryAudit
    from evenhand.workflows.dictionary.run import audit_dictionary
    from evenhand.workflows.extract import extract
    from evenhand.workflows.fix.result import Revision
    from evenhand.workflows.fix.run import fix, propose_swaps
    from evenhand.workflows.preview import preview, size_limit
    from evenhand.workflows.probes.result import Probe
    from evenhand.workflows.probes.run import finetune, probe
    from evenhand.workflows.saved import load, locked

# ONNX Runtime reads this as it loads. Every worker imports this package first, so it holds there too.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

__all__ = [
    "Audit",
    "Check",
    "Comparison",
    "DictionaryAudit",
    "EvenhandError",
    "FineTuning",
    "Probe",
    "Review",
    "Revision",
    "audit",
    "audit_dictionary",
    "audit_texts",
    "check",
    "compare",
    "extract",
    "finetune",
    "fix",
    "load",
    "locked",
    "preview",
    "probe",
    "propose_swaps",
    "remeasure",
    "run_check",
    "size_limit",
]

_MODULES = {
    "Audit": "workflows.audit.result",
    "Check": "workflows.check.result",
    "Comparison": "workflows.compare.result",
    "DictionaryAudit": "workflows.dictionary.result",
    "FineTuning": "schema.probe_training",
    "Probe": "workflows.probes.result",
    "Review": "workflows.audit.reviewing",
    "Revision": "workflows.fix.result",
    "audit": "workflows.audit.run",
    "audit_dictionary": "workflows.dictionary.run",
    "audit_texts": "workflows.audit.run",
    "check": "workflows.check.run",
    "compare": "workflows.compare.run",
    "extract": "workflows.extract",
    "finetune": "workflows.probes.run",
    "fix": "workflows.fix.run",
    "load": "workflows.saved",
    "locked": "workflows.saved",
    "preview": "workflows.preview",
    "probe": "workflows.probes.run",
    "propose_swaps": "workflows.fix.run",
    "remeasure": "workflows.audit.run",
    "run_check": "workflows.check.run",
    "size_limit": "workflows.preview",
}


def __getattr__(name: str) -> object:
    if name == "__version__":
        return import_module("importlib.metadata").version(__name__)
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return list(__all__)
