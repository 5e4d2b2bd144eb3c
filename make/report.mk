# The tests of report.html open it in Debian's Chromium, and read the printed pages with Poppler.
.PHONY: browser report-picture

test-command: browser

browser:
	@$(INSTALL) chromium fonts-liberation poppler-utils

# Retakes the picture of the demo's report that the README shows.
report-picture: demo browser
	@$(INSTALL) pngquant
	chromium --headless --no-sandbox --hide-scrollbars --window-size=928,1216 \
		--screenshot=build/demo/report.png build/demo/leaking/report.html
	pngquant --force --strip --output docs/report.png 64 build/demo/report.png
