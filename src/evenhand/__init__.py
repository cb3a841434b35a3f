"""Audit English textbooks, exam items and dictionaries for gender bias.

The names in `__all__` are the whole public API. Each is imported on first use, which keeps
`import evenhand` and `evenhand --help` quick.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from evenhand.model.errors import EvenhandError

if TYPE_CHECKING:
    from evenhand.api import Audit, audit, audit_texts, load
    from evenhand.checking import check
    from evenhand.comparing import Comparison, compare
    from evenhand.dictionary.api import DictionaryAudit, audit_dictionary
    from evenhand.model.probe_training import FineTuning
    from evenhand.probes.api import Probe, finetune, probe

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
    "Audit": "api",
    "Comparison": "comparing",
    "DictionaryAudit": "dictionary.api",
    "FineTuning": "model.probe_training",
    "Probe": "probes.api",
    "audit": "api",
    "audit_dictionary": "dictionary.api",
    "audit_texts": "api",
    "check": "checking",
    "compare": "comparing",
    "finetune": "probes.api",
    "load": "api",
    "probe": "probes.api",
}


def __getattr__(name: str) -> object:
    if name == "__version__":
        return import_module("importlib.metadata").version(__name__)
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return list(__all__)
