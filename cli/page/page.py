def export_page(w,p,f=None): return []
