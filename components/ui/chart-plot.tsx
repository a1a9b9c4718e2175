import type { ReactNode } from "react";
import { Area, Bar, CartesianGrid, ComposedChart, ReferenceLine, Tooltip, XAxis, YAxis } from "recharts";
import { formatCompact, type Moment } from "./format";
import type { Tone } from "./tone";

interface Series {
  /** The field of each point that holds this series' number. */
  key: string;
  label: string;
  tone: Tone;
}

export interface PlotProps {
  label: string;
  points: readonly { at: Moment }[];
  series: readonly Series[];
  /** How far apart the points are. Days are UTC days. */
  step: "hour" | "day";
  shape?: "bars" | "area";
  formatValue?: (value: number) => string;
  /** Drawn as a dashed line. */
  limit?: number;
}

const STEP_FORMAT = {
  hour: new Intl.DateTimeFormat(undefined, { hour: "numeric", minute: "2-digit" }),
  day: new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric", timeZone: "UTC" }),
};
const AXIS = { axisLine: false, tickLine: false, tick: { fill: "var(--color-muted)" } };
const TOOLTIP = {
  background: "var(--color-surface)",
  border: "1px solid var(--color-line)",
  borderRadius: 8,
};

export default function Plot(props: PlotProps): ReactNode {
  const { label, points, series, step, shape = "bars", formatValue, limit } = props;
  const data = points.map((point) => ({ ...point, at: new Date(point.at).getTime() }));
  const formatTime = (at: unknown): string => STEP_FORMAT[step].format(Number(at));
  const format = (value: unknown): string => (formatValue ?? formatCompact)(Number(value));
  return (
    <ComposedChart
      responsive
      width="100%"
      height="100%"
      data={data}
      aria-label={label}
      margin={{ top: 8, right: 8 }}
    >
      <CartesianGrid vertical={false} stroke="var(--color-line)" />
      <XAxis
        dataKey="at"
        tickFormatter={formatTime}
        interval="equidistantPreserveEnd"
        minTickGap={32}
        {...AXIS}
      />
      <YAxis
        width="auto"
        niceTicks="snap125"
        tickFormatter={(value) => format(value).replace(/\.00$/, "")}
        allowDecimals={formatValue !== undefined}
        {...AXIS}
      />
      <Tooltip
        labelFormatter={formatTime}
        formatter={format}
        contentStyle={TOOLTIP}
        itemStyle={{ color: "var(--color-fg)", padding: 0 }}
        cursor={{ stroke: "var(--color-line-strong)" }}
        isAnimationActive={false}
      />
      {series.map(({ key, label: name, tone }) => {
        const fill = `var(--color-chart-${tone})`;
        const shared = { dataKey: key, name, fill, stackId: "all", isAnimationActive: false };
        return shape === "bars" ? (
          <Bar key={key} maxBarSize={28} {...shared} />
        ) : (
          <Area key={key} stroke={fill} strokeWidth={2} fillOpacity={0.15} {...shared} />
        );
      })}
      {limit !== undefined && (
        <ReferenceLine
          y={limit}
          ifOverflow="extendDomain"
          stroke="var(--color-danger)"
          strokeDasharray="4 4"
        />
      )}
    </ComposedChart>
  );
}
