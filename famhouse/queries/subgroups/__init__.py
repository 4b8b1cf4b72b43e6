"""Questions about subgroups and discovered subfamilies, with their figures and exports."""
