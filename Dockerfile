FROM python:3.15-slim
WORKDIR /app
COPY requirements.txt ./
RUN pip install --no-cache-dir -r requirements.txt && useradd --create-home mosaic

# Named one by one, so that transcripts in data/ never enter the image.
COPY app.py ./
COPY .streamlit/config.toml .streamlit/
COPY mosaic mosaic/
COPY pages pages/
COPY data/practice data/practice/
COPY data/*.mosaic data/

USER mosaic
EXPOSE 8501
HEALTHCHECK CMD ["python", "-c", "import urllib.request as u; u.urlopen('http://127.0.0.1:8501/_stcore/health')"]
CMD ["streamlit", "run", "app.py", "--server.address=0.0.0.0", "--server.headless=true"]
