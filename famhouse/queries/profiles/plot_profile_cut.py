from typing import Annotated, Any

from famhouse.lookup import NotRunError
from famhouse.queries.profiles.stored import OfRun, Unprofiled
from famhouse.queries.reports import Figure
from famhouse.store.session import Session

# With more genomes than this, their names are left to the tooltips.
MAX_NAMED = 80
CALLS = {"present": "#0072b2", "absent": "#e69f00", "no hit": "#bbbbbb"}


class PlotProfileCut(OfRun, Figure):
    """A protein's normalised scores from highest to lowest, with the cut under which none counts as present."""

    protein: Annotated[str, "An identifier, accession or gene symbol; with --clusters, a cluster too."]
    genome: Annotated[str | None, "The protein's genome, if its name alone does not tell."] = None

    def chart(self, session: Session) -> Any:
        import altair as alt

        source, _, name = self.find(session, self.protein, self.genome)
        if isinstance(source, Unprofiled):
            raise NotRunError(f"this needs `famhouse run profiles --clusters {source.run}` first")
        scores = session.frame(
            "select reference_genome as genome, score, "
            "case when is_present then 'present' when score > 0 then 'absent' else 'no hit' end as call "
            "from profiles where run = $run and coalesce(profiles.genome, '') = $focus and protein = $name "
            "and score is not null order by score desc, reference_genome",
            name=name,
            **source.key,
        )
        is_named, present = len(scores) <= MAX_NAMED, scores.score[scores.call == "present"]
        layers = [
            alt.Chart(scores)
            .mark_circle(size=70 if is_named else 15, opacity=1)
            .encode(
                alt.X("genome:N", sort=None, title="Genomes, by score").axis(labels=is_named, ticks=is_named),
                alt.Y("score:Q", title="Normalised bit score" if source.focus else "Proteins"),
                alt.Color("call:N", title=None).scale(domain=list(CALLS), range=list(CALLS.values())),
                tooltip=["genome", "score", "call"],
            )
        ]
        if len(present):
            cut = (present.min() + max(scores.score[scores.score < present.min()], default=0)) / 2
            line = alt.Chart(alt.InlineData([{"score": float(cut)}])).mark_rule(strokeDash=[6, 4], color="#333333")
            layers.append(line.encode(alt.Y("score:Q")))
        title = alt.Title(name, subtitle=f"{source.run}: present in {len(present)} of {len(scores)} genomes")
        return alt.layer(*layers, title=title, width=min(max(16 * len(scores), 240), 900), height=280)
