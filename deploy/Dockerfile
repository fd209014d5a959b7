# Build from the top of the repository: docker build -f deploy/Dockerfile -t turnlog .
FROM python:3.15-slim AS build
COPY pyproject.toml README.md /source/
COPY domain /source/domain
COPY projections /source/projections
COPY services /source/services
RUN python -m venv /opt/turnlog && /opt/turnlog/bin/pip install --no-cache-dir '/source[postgres]'

FROM python:3.15-slim
COPY --from=build /opt/turnlog /opt/turnlog
ENV PATH=/opt/turnlog/bin:$PATH
USER 10001:10001
ENTRYPOINT ["turnlog"]
CMD ["worker"]
