"""The reference page for sliders and start-up: a slider, and `?charts=` small charts."""

import plotly.graph_objects as go
import streamlit as st

value = st.sidebar.select_slider("Link threshold", range(1, 101), 15)
for index in range(int(st.query_params.get("charts", 1))):
    st.plotly_chart(go.Figure(go.Bar(y=[value, index]), {"title": {"text": f"{value}"}}))
st.code(value, language=None)
