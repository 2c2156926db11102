// What both Node and browsers provide. Nothing else of either is visible in this folder.
declare function structuredClone<T>(value: T): T;
