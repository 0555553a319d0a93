FROM python:3.15-slim
RUN --mount=type=bind,target=/source,rw \
    pip install --no-cache-dir --constraint /source/constraints.txt /source
RUN useradd --create-home --uid 1000 learngraph
USER learngraph
WORKDIR /home/learngraph
ENTRYPOINT ["learngraph"]
