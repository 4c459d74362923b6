"""What each page shows, as plain data made from `Results`. Nothing here imports Streamlit."""
