"""A web page as a device, on Playwright."""
