import { CircleAlert, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { create } from 'zustand';
import { describeProblem, type Problem } from '../../shared/base/problem';
import { IconButton } from './Button';

interface Toast {
  text: string;
  problem: boolean;
}

const SHOWN_FOR = 4000;
const useToasts = create<{ toasts: Toast[] }>(() => ({ toasts: [] }));

function remove(toast: Toast): void {
  useToasts.setState(({ toasts }) => ({ toasts: toasts.filter((other) => other !== toast) }));
}

function add(toast: Toast): void {
  useToasts.setState(({ toasts }) => ({
    toasts: [...toasts.filter(({ text }) => text !== toast.text).slice(-2), toast],
  }));
}

/** A short note that goes away by itself. */
export function tell(text: string): void {
  const toast = { text, problem: false };
  add(toast);
  setTimeout(() => remove(toast), SHOWN_FOR);
}

/** A problem stays until it is dismissed. */
export function tellProblem(problem: Problem): void {
  add({ text: describeProblem(problem), problem: true });
}

export function Toasts(): ReactNode {
  return (
    <div className="toasts" aria-live="polite">
      {useToasts((state) => state.toasts).map((toast) => (
        <div
          key={toast.text}
          className={`floating toast ${toast.problem ? 'toast-problem' : ''}`}
          role={toast.problem ? 'alert' : undefined}
        >
          {toast.problem && <CircleAlert aria-hidden className="tone-dropped" />}
          {toast.text}
          <IconButton icon={X} label="Dismiss" onClick={() => remove(toast)} />
        </div>
      ))}
    </div>
  );
}
