from dataclasses import replace

from evenhand.cli import options
from evenhand.schema.errors import EvenhandError


def command(
    folder: options.AuditFolder,
    corrections: options.Corrections = None,
    by: options.By = None,
    cluster_by: options.ClusterBy = None,
    animals: options.Animals = None,
    agency_lexicon: options.AgencyLexicon = None,
) -> None:
    """Measure a saved audit again, with corrections or other groups, and rewrite its report.

    Takes seconds, since the text is not read again. The original labels are kept, and a file of
    corrections replaces the one applied before.
    """
    from evenhand.cli import summary
    from evenhand.schema.settings_file import choices
    from evenhand.storage import folders, saved_audit
    from evenhand.workflows.audit import measuring
    from evenhand.workflows.audit.run import Audit, load

    flags = options.given(by=by, cluster_by=cluster_by, animals=animals, agency_lexicon=agency_lexicon)
    if folders.read_summary(folder)["kind"] == "dictionary":
        if corrections or flags:
            raise EvenhandError(
                f"{folder} is a dictionary audit, whose report takes no options. Leave them out."
            )
        load(folder).save(folder)
        summary.show_report(folder)
        return

    with folders.working(folder, saved_audit.KIND) as work:
        saved = saved_audit.open_in_place(folder)
        earlier = [item.correction for item in saved.corrections.outcomes] if saved.corrections else []
        rows = measuring.read_corrections(corrections) if corrections else None
        with folders.explained(folder), folders.scratch_in(work) as scratch:
            results = measuring.remeasure(saved, replace(saved.settings, **choices(flags)), rows, scratch)
            Audit(results).save(folder)
        if not results.corrections:
            summary.show_audit(saved_audit.open_in_place(folder))
    summary.show_corrections(results, earlier)
    summary.show_report(folder)
