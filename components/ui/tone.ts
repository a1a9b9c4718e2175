/** What a colour means: success is allowed or healthy, warning is held or waiting, danger is denied or broken. */
export type Tone = "neutral" | "accent" | "success" | "warning" | "danger";

export const TINT: Record<Tone, string> = {
  neutral: "bg-subtle text-muted",
  accent: "bg-accent-soft text-accent",
  success: "bg-success-soft text-success",
  warning: "bg-warning-soft text-warning",
  danger: "bg-danger-soft text-danger",
};

export const FILL: Record<Tone, string> = {
  neutral: "bg-chart-neutral",
  accent: "bg-chart-accent",
  success: "bg-chart-success",
  warning: "bg-chart-warning",
  danger: "bg-chart-danger",
};
