from typing import Annotated, Any

from famhouse.lookup import current_run
from famhouse.queries.reports import Figure
from famhouse.store.session import Session


class PlotClusterSizes(Figure):
    """How many clusters there are of each size."""

    run: Annotated[str | None, "The clusters run. Default: the current one."] = None

    def chart(self, session: Session) -> Any:
        import altair as alt

        run = current_run(session, "clusters", self.run)
        sizes = session.frame(
            "select size, count(*) as clusters "
            "from (select count(*) as size from store.member_genes where run = $run group by cluster) group by size",
            run=run,
        )
        return (
            alt.Chart(sizes, title=f"Cluster sizes: {run}", width=480, height=300)
            .mark_circle(size=40)
            .encode(
                alt.X("size", title="Proteins in the cluster").scale(type="log"),
                alt.Y("clusters", title="Clusters").scale(type="log"),
                tooltip=["size", "clusters"],
            )
        )
