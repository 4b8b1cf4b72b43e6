"""Queries, figures and exports of GO predictions and their evaluation."""
