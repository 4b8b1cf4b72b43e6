"""GO terms for unannotated proteins, learned from annotated ones, and CAFA's measures of them.

Unless a constant says otherwise, it was set by hand during development, in which variants were compared by
cross-validation on yeast. None was fitted.
"""
