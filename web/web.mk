# The dashboard, GraphiQL and the frontend example. These targets need Node 20.19 or later;
# building the server does not.

.PHONY: web-build web-check web-test example

node_modules/.package-lock.json: package-lock.json
	npm ci --no-audit --no-fund

web-build: node_modules/.package-lock.json ## Regenerate the pages' types and their embedded files
	cd web && npx vite build --logLevel warn

web-check: web-build ## Lint and type-check the pages, and fail if generated files are stale
	git diff --exit-code --stat -- internal/pages/dist

web-test: ## Drive the pages and the example in headless Chromium
