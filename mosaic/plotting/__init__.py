"""Plotly chart specifications, built as plain data. This package does not import Streamlit."""
