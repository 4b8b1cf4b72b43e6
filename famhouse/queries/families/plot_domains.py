from typing import Annotated, Any

from famhouse.core.sql import Sql
from famhouse.lookup import current_run, find_protein
from famhouse.queries.reports import Figure
from famhouse.store.session import Session


class PlotDomains(Figure):
    """A protein's domains along its length."""

    protein: Annotated[str, "The protein: its identifier, accession or gene symbol."]
    genome: Annotated[str | None, "Its genome, if the name alone does not settle it."] = None
    run: Annotated[str | None, "The families run. Default: the current one."] = None

    def chart(self, session: Session) -> Any:
        import altair as alt
        import pandas as pd

        genome, protein = find_protein(session, self.protein, self.genome)
        names = {"run": current_run(session, "families", self.run), "genome": genome, "protein": protein}
        length = session.value(
            "select length from store.proteins where genome = $genome and protein = $protein", **names
        )
        segments = session.frame(
            Sql.beside(__file__, "segments").within(
                "select first - 1 as first, last, segments, superfamily, closest_family, confidence, closest_domain, "
                "concat_ws(' ', label, name, if(is_doubtful, '(family in doubt)', null)) as domain, "
                "(first + last) / 2 as middle, if(is_doubtful, '?', coalesce(printf('%.2f', confidence), '')) as mark "
                "from {} where genome = $genome and protein = $protein order by first"
            ),
            **names,
        )
        x = alt.X("first:Q", title="Residue").scale(domain=[0, length], nice=False).axis(grid=False)
        chain = alt.Chart(pd.DataFrame({"first": [0], "last": [length]})).mark_rule(size=3, color="#777777")
        details = ["segments:N", "superfamily:N", "closest_family:N", "confidence:Q", "closest_domain:N"]
        colour = alt.Color("domain:N", title=None, sort=None).legend(orient="bottom", columns=2, labelLimit=320)
        boxes = alt.Chart(segments).mark_bar(height=28, cornerRadius=6, stroke="white")
        labels = alt.Chart(segments).mark_text(dy=-22).encode(x="middle:Q", text="mark:N")
        note = "Above each domain is the confidence in its family." if segments["confidence"].notna().any() else []
        title = alt.Title(f"{protein} in {genome}", subtitle=note if len(segments) else "No domain was found.")
        layers = chain.encode(x, x2="last:Q") + boxes.encode(x, colour, x2="last:Q", tooltip=details) + labels
        return layers.properties(title=title, width=640, height=70)
