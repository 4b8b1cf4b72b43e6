"""`famhouse dashboard`: a Streamlit app with a module for each page."""
