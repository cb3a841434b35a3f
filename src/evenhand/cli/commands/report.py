import evenhand
from evenhand.cli import console, options


def command(
    folder: options.AuditFolder,
    corrections: options.Corrections = None,
    cast: options.Cast = None,
    by: options.By = None,
    cluster_by: options.ClusterBy = None,
    animals: options.Animals = None,
    agency_lexicon: options.AgencyLexicon = None,
    categories: options.Categories = None,
    even_band: options.EvenBand = None,
) -> None:
    """Measure a saved audit again, with corrections or other groups, and rewrite its report.

    Takes seconds, since the text is not read again. The original labels are kept, and a file of
    corrections replaces the one applied before.
    """
    flags = options.given(**locals())
    with evenhand.locked(folder):
        console.show(evenhand.remeasure(**flags), folder)
