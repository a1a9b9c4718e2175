/** The process is up. Whether it can decide is `/readyz`. */
export function GET(): Response {
  return Response.json({ status: "ok" });
}
