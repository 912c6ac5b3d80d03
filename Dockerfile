FROM python:3.14-slim-trixie

# More languages: --build-arg OCR_LANGUAGES="ara fas urd yid"
ARG OCR_LANGUAGES="ara fas fra deu heb urd"
RUN apt-get update \
    && apt-get install -y --no-install-recommends tesseract-ocr $(printf 'tesseract-ocr-%s ' $OCR_LANGUAGES) \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 1000 --create-home pageimprover \
    && install -d -o pageimprover -m 700 /data /backup

ARG PAGEIMPROVER_CUDA=""
COPY . /app
RUN PIP_NO_CACHE_DIR=1 python /app/run.py --version

ENV PATH=/app/.venv/bin:$PATH PAGEIMPROVER_HOME=/data
USER pageimprover
CMD ["pageimprover", "serve", "--listen", "0.0.0.0"]
