"""The reference app for clicks: a select box, on pages with 0 to 12 charts."""

from functools import partial

import plotly.graph_objects as go
import streamlit as st


def render_page(title: str, chart_count: int) -> None:
    value = st.sidebar.selectbox("Choice", range(2))
    for index in range(chart_count):
        st.plotly_chart(go.Figure(go.Bar(y=[value, index]), {"title": {"text": f"{value}"}}))
    st.code(f"{title} {value}", language=None)


def create_page(title: str, path: str, chart_count: int) -> st.Page:
    return st.Page(partial(render_page, title, chart_count), title=title, url_path=path)


pages = [
    create_page(f"{chart_count} charts", f"{chart_count}", chart_count) for chart_count in range(13)
]
st.navigation([create_page("Start", "start", 3), *pages], expanded=True).run()
