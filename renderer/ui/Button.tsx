import type { LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';

interface ButtonProps extends ComponentProps<'button'> {
  look?: 'plain' | 'primary' | 'quiet';
  icon?: LucideIcon;
}

export function Button({
  look = 'plain',
  icon: Icon,
  className = '',
  children,
  ...rest
}: ButtonProps): ReactNode {
  return (
    <button type="button" className={`button button-${look} ${className}`} {...rest}>
      {Icon && <Icon aria-hidden />}
      {children}
    </button>
  );
}

/** `label` is its accessible name and its tooltip; `hint` adds a shortcut to the tooltip. */
export function IconButton({
  label,
  hint,
  className = '',
  ...rest
}: ButtonProps & { icon: LucideIcon; label: string; hint?: string }): ReactNode {
  const title = hint ? `${label} (${hint})` : label;
  return (
    <Button look="quiet" className={`button-icon ${className}`} aria-label={label} title={title} {...rest} />
  );
}
