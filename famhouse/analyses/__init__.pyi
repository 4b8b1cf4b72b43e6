# Written by `make docs`.
from famhouse.analyses.clusters.run_clusters import Clusters as Clusters
from famhouse.analyses.discover.run_discover import Discover as Discover
from famhouse.analyses.families.evaluate_families import EvaluateFamilies as EvaluateFamilies
from famhouse.analyses.families.run_families import Families as Families
from famhouse.analyses.families.run_family_calibration import FamilyCalibration as FamilyCalibration
from famhouse.analyses.families.run_family_library import FamilyLibrary as FamilyLibrary
from famhouse.analyses.go.evaluate_go import EvaluateGo as EvaluateGo
from famhouse.analyses.go.run_go import Go as Go
from famhouse.analyses.go.run_go_search import GoSearch as GoSearch
from famhouse.analyses.hierarchies.run_hierarchy import Hierarchy as Hierarchy
from famhouse.analyses.hierarchies.run_llr import Llr as Llr
from famhouse.analyses.profiles.run_profiles import Profiles as Profiles
from famhouse.analyses.search.run_dereplicate import Dereplicate as Dereplicate
from famhouse.analyses.search.run_search import Search as Search
from famhouse.analyses.subgroups.evaluate_subgroups import EvaluateSubgroups as EvaluateSubgroups
from famhouse.analyses.subgroups.run_subgroups import Subgroups as Subgroups
