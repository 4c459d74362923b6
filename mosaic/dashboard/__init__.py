"""The Streamlit side: the address, the sidebar, uploads, the queue, and mounting the views."""
