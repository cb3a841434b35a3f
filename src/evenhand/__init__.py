"""Audit English textbooks, exam items and dictionaries for gender bias.

The names in `__all__` are the whole public API. Each is imported on first use, which keeps
`import evenhand` and `evenhand --help` quick.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from evenhand.schema.errors import EvenhandError

if TYPE_CHECKING:
    from evenhand.schema.probe_training import FineTuning
    from evenhand.workflows.audit.run import Audit, audit, audit_texts, load
    from evenhand.workflows.check import check
    from evenhand.workflows.compare import Comparison, compare
    from evenhand.workflows.dictionary.result import DictionaryAudit, audit_dictionary
    from evenhand.workflows.probes.result import Probe, finetune, probe

__all__ = [
    "Audit",
    "Comparison",
    "DictionaryAudit",
    "EvenhandError",
    "FineTuning",
    "Probe",
    "audit",
    "audit_dictionary",
    "audit_texts",
    "check",
    "compare",
    "finetune",
    "load",
    "probe",
]

_MODULES = {
    "Audit": "workflows.audit.run",
    "Comparison": "workflows.compare",
    "DictionaryAudit": "workflows.dictionary.result",
    "FineTuning": "schema.probe_training",
    "Probe": "workflows.probes.result",
    "audit": "workflows.audit.run",
    "audit_dictionary": "workflows.dictionary.result",
    "audit_texts": "workflows.audit.run",
    "check": "workflows.check",
    "compare": "workflows.compare",
    "finetune": "workflows.probes.result",
    "load": "workflows.audit.run",
    "probe": "workflows.probes.result",
}


def __getattr__(name: str) -> object:
    if name == "__version__":
        return import_module("importlib.metadata").version(__name__)
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return list(__all__)
