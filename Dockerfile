# Untried: this file has not been built with a Docker engine.
FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG VERSION
RUN CGO_ENABLED=0 go build -trimpath -ldflags "-s -w -X main.version=$VERSION" -o /out/ ./cmd/punchcard \
    && scripts/licenses >/out/THIRD_PARTY_LICENSES.txt \
    && cp LICENSE /out/ \
    && mkdir /empty

FROM scratch
COPY --from=build /out/ /
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build --chown=65532:65532 /empty /data
COPY --from=build --chown=65532:65532 /empty /tmp
USER 65532:65532
WORKDIR /data
VOLUME /data
ENV PUNCHCARD_LISTEN=0.0.0.0:8080
EXPOSE 8080
ENTRYPOINT ["/punchcard"]
CMD ["serve"]
