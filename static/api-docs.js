import { csrfToken } from "./api.js";

SwaggerUIBundle({
  url: "/api/schema/",
  dom_id: "#api",
  validatorUrl: null,
  requestInterceptor: (request) => ({ ...request, headers: { ...request.headers, "X-CSRFToken": csrfToken() } }),
});
